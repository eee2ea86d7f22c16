package server

import (
	"net/http"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
)

// contentSecurityPolicy denies everything that a page doesn't need. Images may be blobs, from which a PNG is drawn.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func secureHeaders() echo.MiddlewareFunc {
	return middleware.SecureWithConfig(middleware.SecureConfig{
		ContentTypeNosniff: "nosniff", ContentSecurityPolicy: contentSecurityPolicy, ReferrerPolicy: "same-origin",
	})
}

// crossOriginReads lets any site's script read. Browsers send no cookies with such requests, so it reads only what is
// public or what its own token allows.
func crossOriginReads() echo.MiddlewareFunc {
	return middleware.CORSWithConfig(middleware.CORSConfig{
		AllowOrigins:  []string{"*"},
		AllowMethods:  []string{http.MethodGet, http.MethodHead},
		AllowHeaders:  []string{echo.HeaderAuthorization, headerIfNoneMatch},
		ExposeHeaders: []string{headerETag, echo.HeaderContentDisposition, echo.HeaderRetryAfter, echo.HeaderXRequestID},
	})
}
