package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	// The wait between tries doubles from firstBackoff to maxBackoff.
	firstBackoff = time.Second
	maxBackoff   = 30 * time.Second
	// maxRetryAfter is the longest wait that a server can ask for. Beyond it the client gives up, and never comes early.
	maxRetryAfter = 15 * time.Minute
)

// do tries a request until read has taken a whole reply. It reports whether an earlier try may have been carried out.
func (c *Client) do(ctx context.Context, request Request, read func(io.Reader) error) (repeated bool, err error) {
	changes := request.Method != "" && request.Method != http.MethodGet
	backoff := firstBackoff
	for retries := c.options.Retries; ; retries-- {
		err := c.try(ctx, request, read)
		if refusal, ok := errors.AsType[*RefusedError](err); ok {
			refusal.Repeated = repeated
			if refusal.Status == http.StatusNotFound && c.lacksAPI(ctx) {
				return repeated, c.Stranger("it has no API")
			}
		}
		failure, ok := errors.AsType[*UnavailableError](err)
		if !ok {
			return repeated, err
		}
		cause := failure.Cause
		repeated = repeated || changes && failure.InDoubt
		failure.InDoubt = repeated

		switch {
		case retries <= 0 || failure.lasting || repeated && request.Once || ctx.Err() != nil:
			return repeated, failure
		case failure.retryAfter > maxRetryAfter:
			failure.Cause = fmt.Errorf("%w; it asks to be left alone for %s", cause, failure.retryAfter)
			return repeated, failure
		}
		// The jitter keeps the jobs of one sweep, which fail together, from coming back together.
		wait := max(backoff, failure.retryAfter) + rand.N(backoff/2)
		backoff = min(2*backoff, maxBackoff)
		if c.options.OnRetry != nil {
			c.options.OnRetry(cause, wait)
		}
		if failure.Cause = c.sleep(ctx, wait); failure.Cause != nil {
			return repeated, failure
		}
	}
}

// retryAfter reads the wait that a reply asks for, in seconds or as a date, or gives 0.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// The date is by the server's clock, which may differ from ours.
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return until.Sub(now)
	}
	return time.Until(until)
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
