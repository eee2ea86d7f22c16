package transport

import (
	"net/http"

	"paretoboard/internal/model"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
)

// contentSecurityPolicy denies everything that a page doesn't need. Images may be blobs, from which a PNG is drawn.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// SecureHeaders sets the content security policy and related headers.
func SecureHeaders() echo.MiddlewareFunc {
	return middleware.SecureWithConfig(middleware.SecureConfig{
		ContentTypeNosniff: "nosniff", ContentSecurityPolicy: contentSecurityPolicy, ReferrerPolicy: "same-origin",
	})
}

// CrossOriginReads lets any site's script read. Browsers send no cookies with such requests, so it reads only what is
// public or what its own token allows.
func CrossOriginReads() echo.MiddlewareFunc {
	return middleware.CORSWithConfig(middleware.CORSConfig{
		AllowOrigins:  []string{"*"},
		AllowMethods:  []string{http.MethodGet, http.MethodHead},
		AllowHeaders:  []string{echo.HeaderAuthorization, headerIfNoneMatch},
		ExposeHeaders: []string{headerETag, echo.HeaderContentDisposition, echo.HeaderRetryAfter, echo.HeaderXRequestID},
	})
}

// SameOriginForms refuses a form that a page of another origin made the browser post. The cookie's SameSite alone would
// still trust other ports and sibling domains.
func (s Site) SameOriginForms() echo.MiddlewareFunc {
	protection := http.NewCrossOriginProtection()
	if base := s.BaseURL; base != nil {
		// A proxy may have replaced the Host that Origin is compared with. An origin that is refused here is just not trusted.
		_ = protection.AddTrustedOrigin(base.Scheme + "://" + base.Host)
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if IsPage(c.Request()) && protection.Check(c.Request()) != nil {
				return model.Errorf(model.Forbidden, "this form came from another site, so nothing was changed: "+
					"send it from this server's own page, or if you did, ask its operator to set --base-url")
			}
			return next(c)
		}
	}
}
