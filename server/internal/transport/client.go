package transport

import (
	"context"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
)

// clientAddress believes X-Forwarded-For only from a proxy on this machine or a private network.
var clientAddress = echo.ExtractIPFromXFFHeader()

// client is the sender of one request, as limiters see it.
type client struct {
	address string

	mu sync.Mutex
	// While the server waits for the client to send or take data, since is when that began, and setDeadline can end it.
	since       time.Time
	setDeadline func(time.Time) error
}

type clientKey struct{}

// clientOf returns the client that [WithDeadlines] gave a request.
func clientOf(ctx context.Context) *client {
	if c, ok := ctx.Value(clientKey{}).(*client); ok {
		return c
	}
	return &client{}
}

// waitFor notes that the server is about to wait for the client, or with nil that it no longer does.
func (c *client) waitFor(setDeadline func(time.Time) error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.since, c.setDeadline = time.Now(), setDeadline
}

// cutOffIfStalled fails the read or write that the server has been waiting on for at least so long.
func (c *client) cutOffIfStalled(least time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.setDeadline == nil || time.Since(c.since) < least {
		return false
	}
	_ = c.setDeadline(time.Now()) // which fails only if the connection is gone already
	c.setDeadline = nil
	return true
}
