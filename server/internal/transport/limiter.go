package transport

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// Limiter limits how much heavy work of one kind goes on at once, so that it can't starve pages of memory, CPU or
// connections. Other requests wait for a while, and are then told to try again.
type Limiter struct {
	what    string
	slots   chan struct{}
	maxWait time.Duration
}

// NewLimiter returns a limiter. what names the work, in the plural.
func NewLimiter(what string, slots int, maxWait time.Duration) Limiter {
	return Limiter{what, make(chan struct{}, slots), maxWait}
}

// Acquire waits for a slot. If it gets one, the caller must release it.
func (l Limiter) Acquire(ctx context.Context) error {
	select {
	case l.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(l.maxWait):
		return echo.NewHTTPError(http.StatusTooManyRequests,
			fmt.Sprintf("the server is busy with other %s, of which it takes %d at once: try again shortly", l.what, cap(l.slots)))
	}
}

// Release gives a slot back.
func (l Limiter) Release() { <-l.slots }
