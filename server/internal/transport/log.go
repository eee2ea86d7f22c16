package transport

import (
	"crypto/rand"
	"log/slog"
	"net/http"
	"regexp"
	"time"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
)

const (
	// failureKey holds the error of a request that failed through no fault of its sender's.
	failureKey = "failure"

	requestIDLength = 16
	maxLoggedPath   = 300
)

// wellFormedID matches the ids that proxies give requests.
var wellFormedID = regexp.MustCompile(`^[\w.:=-]{1,100}$`)

// LogRequests gives each request an id. Once it is answered, it counts it and writes its one line of the log.
// adminSecret is kept out of that line.
func LogRequests(logger *slog.Logger, monitor *Monitor, adminSecret string) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			id := c.Request().Header.Get(echo.HeaderXRequestID)
			if !wellFormedID.MatchString(id) {
				id = rand.Text()[:requestIDLength]
			}
			c.Response().Header().Set(echo.HeaderXRequestID, id)

			start := time.Now()
			monitor.inFlight.Inc()
			defer func() { // since an export that fails halfway ends in a panic
				elapsed := time.Since(start)
				monitor.inFlight.Dec()
				monitor.countRequest(c, elapsed)
				logRequest(logger, adminSecret, c, id, elapsed)
			}()
			if err := next(c); err != nil {
				c.Error(err)
			}
			return nil
		}
	}
}

// logRequest leaves out the query, which may hold a recipe's secrets, and every header.
func logRequest(logger *slog.Logger, adminSecret string, c echo.Context, id string, elapsed time.Duration) {
	request, response := c.Request(), c.Response()
	failure, failed := c.Get(failureKey).(error)
	level := slog.LevelInfo
	if failed {
		level = slog.LevelError
	} else if isMonitorOrAsset(request) && response.Status < http.StatusBadRequest {
		level = slog.LevelDebug
	}
	if !logger.Enabled(request.Context(), level) {
		return
	}

	// A token may have been pasted where an id or a name belongs.
	hide := func(text string) string { return model.HideTokens(text, adminSecret) }
	path := hide(request.URL.Path)
	attrs := []slog.Attr{
		slog.String("request_id", hide(id)), slog.String("method", knownMethod(request)),
		slog.String("path", path[:min(len(path), maxLoggedPath)]), slog.Int("status", response.Status),
		slog.Int64("bytes", response.Size), slog.Float64("duration_ms", float64(elapsed.Microseconds())/1000),
		slog.String("peer", request.RemoteAddr),
	}
	if actor := Actor(c); actor.Name != "" {
		attrs = append(attrs, slog.String("token_name", hide(actor.Name)))
	}
	if failed {
		attrs = append(attrs, slog.String("error", hide(failure.Error())))
	}
	logger.LogAttrs(request.Context(), level, "request", attrs...)
}
