package transport

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"
)

// hold takes a slot for a client until the test ends, or until it is cut off if it stalls. It returns whether it still has it.
func hold(t *testing.T, l *Limiter, address string, stalls bool) func() bool {
	c, cut, held := &client{address: address}, make(chan struct{}), make(chan struct{}, 1)
	go func() {
		_ = l.Do(context.WithValue(t.Context(), clientKey{}, c), func() error {
			if held <- struct{}{}; stalls {
				c.waitFor(func(time.Time) error { close(cut); return nil })
			}
			select {
			case <-cut:
			case <-t.Context().Done():
			}
			<-held
			return nil
		})
	}()
	synctest.Wait()
	return func() bool { synctest.Wait(); return len(held) == 1 }
}

func TestAFullLimiterAsksForARetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := NewLimiter("exports", 1, 1, time.Minute)
		holds := hold(t, l, "a", false)
		response := httptest.NewRecorder()
		c := echo.New().NewContext(httptest.NewRequest(http.MethodGet, API+"/results.csv", nil), response)
		handleError(l.Do(t.Context(), func() error { return nil }), c, nil)
		if response.Code != http.StatusTooManyRequests || response.Header().Get(echo.HeaderRetryAfter) == "" || !holds() {
			t.Errorf("a second request gets %d with %v, and the first holds its slot: %t", response.Code, response.Header(), holds())
		}
	})
}

func TestOneAddressCannotHoldEverySlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := NewLimiter("exports", 3, 2, time.Minute)
		hold(t, l, "a", false)
		hold(t, l, "a", false)
		if third, other := hold(t, l, "a", false), hold(t, l, "b", false); third() || !other() {
			t.Errorf("the address's third request has a slot: %t; another address's has: %t", third(), other())
		}
	})
}

func TestAStalledClientLosesItsSlotOnlyToOneThatWaits(t *testing.T) {
	for _, address := range []string{"a", "b"} {
		synctest.Test(t, func(t *testing.T) {
			l := NewLimiter("exports", 1, 1, time.Minute)
			stalled := hold(t, l, "a", true)
			if time.Sleep(10 * stalledAfter); !stalled() {
				t.Fatal("it was cut off though nobody waited")
			}
			if next := hold(t, l, address, false); stalled() || !next() {
				t.Errorf("the stalled request has the slot: %t; the next of address %s has: %t", stalled(), address, next())
			}
		})
	}
}
