package server

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

// retryAfter is the seconds after which a client should try a busy or broken server again.
const retryAfter = "5"

// statusClientGone is nginx's status for a request whose sender hung up. It only ever reaches the log.
const statusClientGone = 499

// problem is an error as RFC 9457 writes it. With no type, its title is the text of its status.
type problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Problems and Missing are those of a [model.FileError].
	Problems []model.Problem `json:"problems,omitempty"`
	Missing  []string        `json:"missing,omitempty"`
}

var statusOfKind = map[model.ErrorKind]int{
	model.Invalid:         http.StatusBadRequest,
	model.Unauthenticated: http.StatusUnauthorized,
	model.Forbidden:       http.StatusForbidden,
	model.NotFound:        http.StatusNotFound,
	model.Conflict:        http.StatusConflict,
	model.TooLarge:        http.StatusRequestEntityTooLarge,
}

// panicError is a panic in a handler.
type panicError struct {
	error
	stack []byte
}

func (p *panicError) Error() string { return fmt.Sprintf("panic: %v\n%s", p.error, p.stack) }

// handleError is the one place where an error becomes a reply. It leaves the server's own failures for the log.
func (s *Server) handleError(err error, c echo.Context) {
	request := c.Request()
	p := problemOf(err, request)
	if p.Status >= http.StatusInternalServerError {
		c.Set(failureKey, err)
	}
	if p.Status == http.StatusInternalServerError {
		p.Detail += " of request " + c.Response().Header().Get(echo.HeaderXRequestID)
	}
	if c.Response().Committed {
		// Part of an export has gone out. Breaking the connection is the only way to keep it from passing for whole.
		panic(http.ErrAbortHandler)
	}

	header := c.Response().Header()
	for _, name := range []string{echo.HeaderContentDisposition, echo.HeaderContentType, headerETag} {
		header.Del(name)
	}
	header.Set(echo.HeaderCacheControl, "no-store")
	adviseClient(header, p.Status)
	drain(c)
	if wantsPage(c) {
		_ = render(c, p.Status, web.ErrorPage(s.bareFrame(c), p.Status, p.Detail))
		return
	}
	_ = writeJSON(c, p.Status, "application/problem+json", p) // it fails only if nobody is left to tell
}

// adviseClient sets the headers that tell a program what to do about a status.
func adviseClient(header http.Header, status int) {
	switch status {
	case http.StatusUnauthorized:
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set(echo.HeaderRetryAfter, retryAfter)
	}
}

func problemOf(err error, request *http.Request) problem {
	p := problem{Status: http.StatusInternalServerError, Detail: "the server failed, and its log says why: tell its operator"}
	if mistake, ok := errors.AsType[*model.Error](err); ok {
		p.Status, p.Detail = statusOfKind[mistake.Kind], mistake.Message
	} else if file, ok := errors.AsType[*model.FileError](err); ok {
		p = problem{Status: http.StatusUnprocessableEntity, Detail: "nothing was stored: " + file.Error(), Problems: file.Problems, Missing: file.Missing}
	} else if refusal, ok := errors.AsType[*echo.HTTPError](err); ok {
		p.Status, p.Detail = refusal.Code, explain(refusal, request)
	} else if request.Context().Err() != nil {
		p.Status, p.Detail = statusClientGone, "the request was cancelled"
	} else if reason, ok := store.Unavailable(err); ok {
		p.Status, p.Detail = http.StatusServiceUnavailable, reason+": try again shortly, which is safe for an upload too"
	}
	p.Title = http.StatusText(p.Status)
	return p
}

func explain(refusal *echo.HTTPError, request *http.Request) string {
	switch refusal.Code {
	case http.StatusNotFound:
		if isPage(request) {
			return fmt.Sprintf("there is no page at %s: check the address, or start from the chart", request.URL.Path)
		}
		return fmt.Sprintf("there is nothing at %s: %s/openapi.json lists the routes", request.URL.Path, api)
	case http.StatusMethodNotAllowed:
		return fmt.Sprintf("%s doesn't take %s: the Allow header lists what it takes", request.URL.Path, request.Method)
	default:
		return fmt.Sprint(refusal.Message)
	}
}

// drain reads on in a refused request for a moment. Many clients look at the reply only once they have sent everything,
// and would otherwise see a broken connection instead of the reason.
func drain(c echo.Context) {
	const patience = 2 * time.Second
	request := c.Request()
	if request.ContentLength == 0 || strings.EqualFold(request.Header.Get("Expect"), "100-continue") {
		return
	}
	if http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(patience)) == nil {
		_, _ = io.Copy(io.Discard, request.Body) // the reply is the same however this ends
	}
}

func recoverPanics() echo.MiddlewareFunc {
	return middleware.RecoverWithConfig(middleware.RecoverConfig{
		DisableStackAll: true,
		LogErrorFunc:    func(_ echo.Context, err error, stack []byte) error { return &panicError{err, stack} },
	})
}
