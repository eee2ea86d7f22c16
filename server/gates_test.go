package server

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"
)

func TestAFullGateAsksForARetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate("exports", 1, time.Second)
		if err := g.enter(t.Context()); err != nil {
			t.Fatal(err)
		}
		response := httptest.NewRecorder()
		c := echo.New().NewContext(httptest.NewRequest(http.MethodGet, api+"/results.csv", nil), response)
		new(Server).handleError(g.enter(t.Context()), c)
		if response.Code != http.StatusTooManyRequests || response.Header().Get(echo.HeaderRetryAfter) == "" {
			t.Errorf("a second request gets %d with %v", response.Code, response.Header())
		}

		time.AfterFunc(time.Second/2, g.leave)
		if err := g.enter(t.Context()); err != nil {
			t.Errorf("a request that only had to wait gets %v", err)
		}
	})
}
