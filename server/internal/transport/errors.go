package transport

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"paretoboard/internal/model"
	"paretoboard/store"
)

// retryAfter is the seconds after which a client should try a busy or broken server again.
const retryAfter = "5"

// StatusClientGone is nginx's status for a request whose sender hung up. It only ever reaches the log.
const StatusClientGone = 499

// ProblemDetails is an error as RFC 9457 writes it. With no type, its title is the text of its status.
type ProblemDetails struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Problems and Missing are those of a [model.FileError].
	Problems []model.Problem `json:"problems,omitempty"`
	Missing  []string        `json:"missing,omitempty" doc:"The upload parameters that would supply what rows lack."`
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

// ErrorHandler is the one place where an error becomes a reply: a page for a browser, and JSON for a program.
func ErrorHandler(page func(echo.Context, ProblemDetails) error) echo.HTTPErrorHandler {
	return func(err error, c echo.Context) { handleError(err, c, page) }
}

func handleError(err error, c echo.Context, page func(echo.Context, ProblemDetails) error) {
	request := c.Request()
	p := ProblemOf(err, request)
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
	NoStore(c)
	SetStatusHeaders(header, p.Status)
	drain(c)
	if wantsPage(c) {
		_ = page(c, p)
		return
	}
	_ = writeJSON(c, p.Status, "application/problem+json", p) // it fails only if nobody is left to tell
}

// SetStatusHeaders sets the headers that tell a program what to do about a status.
func SetStatusHeaders(header http.Header, status int) {
	switch status {
	case http.StatusUnauthorized:
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set(echo.HeaderRetryAfter, retryAfter)
	}
}

// ProblemOf describes an error to the sender of a request.
func ProblemOf(err error, request *http.Request) ProblemDetails {
	p := ProblemDetails{Status: http.StatusInternalServerError, Detail: "the server failed, and its log says why: tell its operator"}
	if refusal, ok := errors.AsType[*model.Error](err); ok {
		p.Status, p.Detail = statusOfKind[refusal.Kind], refusal.Message
	} else if file, ok := errors.AsType[*model.FileError](err); ok {
		p = ProblemDetails{Status: http.StatusUnprocessableEntity, Detail: "nothing was stored: " + file.Error(), Problems: file.Problems, Missing: file.Missing}
	} else if refusal, ok := errors.AsType[*echo.HTTPError](err); ok {
		p.Status, p.Detail = refusal.Code, explain(refusal, request)
	} else if request.Context().Err() != nil {
		p.Status, p.Detail = StatusClientGone, "the request was cancelled"
	} else if reason, ok := store.Unavailable(err); ok {
		p.Status, p.Detail = http.StatusServiceUnavailable, reason+": try again shortly, which is safe for an upload too"
	}
	p.Title = http.StatusText(p.Status)
	return p
}

func explain(refusal *echo.HTTPError, request *http.Request) string {
	switch refusal.Code {
	case http.StatusNotFound:
		if IsPage(request) {
			return fmt.Sprintf("there is no page at %s: check the address, or start from the chart", request.URL.Path)
		}
		return fmt.Sprintf("there is nothing at %s: %s/openapi.json lists the routes", request.URL.Path, API)
	case http.StatusMethodNotAllowed:
		return fmt.Sprintf("%s doesn't take %s: the Allow header lists what it takes", request.URL.Path, request.Method)
	default:
		return fmt.Sprint(refusal.Message)
	}
}

// drain reads on in a refused request for a moment. Many clients look at the reply only once they have sent everything,
// and would otherwise see a broken connection instead of the reason.
func drain(c echo.Context) {
	const timeout = 2 * time.Second
	request := c.Request()
	if request.ContentLength == 0 || strings.EqualFold(request.Header.Get("Expect"), "100-continue") {
		return
	}
	if http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(timeout)) == nil {
		_, _ = io.Copy(io.Discard, request.Body) // the reply is the same however this ends
	}
}

// RecoverPanics turns a panic in a handler into an error.
func RecoverPanics() echo.MiddlewareFunc {
	return middleware.RecoverWithConfig(middleware.RecoverConfig{
		DisableStackAll: true,
		LogErrorFunc:    func(_ echo.Context, err error, stack []byte) error { return &panicError{err, stack} },
	})
}

// wantsPage reports whether an error should be a page. Files and the API give theirs to programs, as JSON.
func wantsPage(c echo.Context) bool {
	if strings.Contains(c.Request().URL.Path+"/", "/api/") {
		return false
	}
	forPrograms := path.Ext(c.Path()) != "" || slices.Contains([]string{"/healthz", "/livez", "/metrics"}, c.Path())
	return !forPrograms || strings.Contains(c.Request().Header.Get(echo.HeaderAccept), echo.MIMETextHTML)
}
