package transport

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
)

// GetPage returns the HTML of a page of this server, as the sender of a request would get it. The page's URL has no prefix.
func GetPage(c echo.Context, page *url.URL) ([]byte, error) {
	request := c.Request().Clone(c.Request().Context())
	request.Method, request.URL, request.Body, request.ContentLength = http.MethodGet, page, http.NoBody, 0
	request.Header.Del(echo.HeaderAcceptEncoding)
	request.Header.Del(headerIfNoneMatch)

	written := &recorder{header: http.Header{}}
	inner := c.Echo().NewContext(request, written)
	SetActor(inner, Actor(c))
	inner.Set(subrequestKey, true)
	c.Echo().Router().Find(http.MethodGet, echo.GetPath(request), inner)
	// Files are named for their type. One would be made whole only to be thrown away.
	if !IsPage(request) || strings.Contains(inner.Path(), ".") {
		return nil, echo.ErrNotFound
	}
	if err := inner.Handler()(inner); err != nil {
		return nil, err
	}
	if !strings.HasPrefix(written.header.Get(echo.HeaderContentType), echo.MIMETextHTML) {
		return nil, echo.ErrNotFound
	}
	return written.Bytes(), nil
}

const subrequestKey = "subrequest"

// IsSubrequest reports whether a request comes from [GetPage].
func IsSubrequest(c echo.Context) bool { return c.Get(subrequestKey) != nil }
