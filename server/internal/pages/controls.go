package pages

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// ReadControls is middleware that gives a page the parameters that its controls meant: see [web.FromControls].
func ReadControls(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if request := c.Request(); transport.IsPage(request) {
			if query, err := url.ParseQuery(request.URL.RawQuery); err == nil && web.FromControls(query) {
				request.URL.RawQuery = query.Encode()
			}
		}
		return next(c)
	}
}
