// Package transport is what all routes share of HTTP: caching, streaming, limits, deadlines, errors and logs.
//
// Handlers return errors, and [ErrorHandler] turns them into replies. A handler that only reads gets a snapshot of the
// store from a [Reader], which caches its reply while the database's revision lasts, or streams a reply that may be long.
package transport

import (
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
)

// API is the path of the API.
const API = "/api/v1"

// Site is what handlers know of the server that they are part of. [server.Config] explains its fields.
type Site struct {
	BaseURL            *url.URL
	Private, Synthetic bool
	Version            string
	Now                func() time.Time
}

// Prefix is the path under which the server lives, without a final slash.
func (s Site) Prefix() string {
	if s.BaseURL == nil {
		return ""
	}
	return strings.TrimRight(s.BaseURL.Path, "/")
}

// URL is the server's address as the request's sender knows it, without a final slash.
func (s Site) URL(c echo.Context) string {
	if s.BaseURL != nil {
		return strings.TrimRight(s.BaseURL.String(), "/")
	}
	scheme := "http"
	if c.Scheme() == "https" { // which may come from a header, so it is not passed on as it is
		scheme = "https"
	}
	return scheme + "://" + c.Request().Host
}

// Today is the present day in UTC.
func (s Site) Today() model.Day { return model.DayOf(s.Now()) }

// Redirect sends the browser to an escaped path of this server.
func (s Site) Redirect(c echo.Context, path string, query url.Values) error {
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	NoStore(c)
	return c.Redirect(http.StatusSeeOther, s.Prefix()+path)
}

// Attach makes the response a file to download. name says what it holds, and is never a user's text.
func (s Site) Attach(c echo.Context, name string, format export.Format) {
	if s.Synthetic {
		name = "synthetic-" + name
	}
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, format.ContentType)
	header.Set(echo.HeaderContentDisposition,
		mime.FormatMediaType("attachment", map[string]string{"filename": "paretoboard-" + name + "." + format.Extension}))
}

// NoStore keeps the response out of every cache.
func NoStore(c echo.Context) { c.Response().Header().Set(echo.HeaderCacheControl, "no-store") }

const actorKey = "actor"

// Actor returns who makes a request: the one that its route needed, or on any page the one who is signed in.
// Otherwise it is the zero actor, who has no scope.
func Actor(c echo.Context) model.Actor {
	actor, _ := c.Get(actorKey).(model.Actor)
	return actor
}

// SetActor notes who makes a request.
func SetActor(c echo.Context, actor model.Actor) { c.Set(actorKey, actor) }

// IsRead reports whether a request changes nothing.
func IsRead(request *http.Request) bool {
	return request.Method == http.MethodGet || request.Method == http.MethodHead
}

// IsPage reports whether a request is for a page, one of its files or one of its forms.
func IsPage(request *http.Request) bool {
	return !isMonitorOrAsset(request) && !isUnder(request, "api", "inferencex")
}

func isMonitorOrAsset(request *http.Request) bool {
	return isUnder(request, "healthz", "livez", "metrics", "assets")
}

func isUnder(request *http.Request, folders ...string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/"), "/")
	return slices.Contains(folders, first)
}

// IsNavigation reports whether a browser is asking for a page to show.
func IsNavigation(request *http.Request) bool {
	return IsPage(request) && IsRead(request) && strings.Contains(request.Header.Get(echo.HeaderAccept), echo.MIMETextHTML)
}
