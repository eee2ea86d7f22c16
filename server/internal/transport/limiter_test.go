package transport

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"
)

func TestAFullLimiterAsksForARetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewLimiter("exports", 1, time.Second)
		if err := g.Acquire(t.Context()); err != nil {
			t.Fatal(err)
		}
		response := httptest.NewRecorder()
		c := echo.New().NewContext(httptest.NewRequest(http.MethodGet, API+"/results.csv", nil), response)
		handleError(g.Acquire(t.Context()), c, nil)
		if response.Code != http.StatusTooManyRequests || response.Header().Get(echo.HeaderRetryAfter) == "" {
			t.Errorf("a second request gets %d with %v", response.Code, response.Header())
		}

		time.AfterFunc(time.Second/2, g.Release)
		if err := g.Acquire(t.Context()); err != nil {
			t.Errorf("a request that only had to wait gets %v", err)
		}
	})
}
