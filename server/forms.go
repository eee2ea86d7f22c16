package server

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
)

// A form of a page posts to a route outside the API, which takes the visitor's sign-in for its token. Its handler reads
// the fields with newForm, makes the change, and ends with seeOther.

const maxFormBody = 64 << 10

// sameOriginForms refuses a form that a page of another origin made the browser post. The cookie's SameSite alone would
// still trust other ports and sibling domains.
func (s *Server) sameOriginForms() echo.MiddlewareFunc {
	protection := http.NewCrossOriginProtection()
	if base := s.config.BaseURL; base != nil {
		// A proxy may have replaced the Host that Origin is compared with. An origin that is refused here is just not trusted.
		_ = protection.AddTrustedOrigin(base.Scheme + "://" + base.Host)
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if isPage(c.Request()) && protection.Check(c.Request()) != nil {
				return model.Errorf(model.Forbidden, "this form came from another site, so nothing was changed: "+
					"send it from this server's own page, or if you did, ask its operator to set --base-url")
			}
			return next(c)
		}
	}
}

// newForm reads the fields of a posted form, as newQuery reads a URL's.
func newForm(c echo.Context) *query {
	request := c.Request()
	request.Body = http.MaxBytesReader(nil, request.Body, maxFormBody)
	err := request.ParseForm()
	form := &query{values: request.PostForm}
	if err != nil {
		form.fail("the form", "is malformed, or over the limit of %d KiB: reload its page and send it again", maxFormBody>>10)
	}
	return form
}

// seeOther sends the browser to an escaped path of this server.
func (s *Server) seeOther(c echo.Context, path string, query url.Values) error {
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return c.Redirect(http.StatusSeeOther, s.prefix+path)
}
