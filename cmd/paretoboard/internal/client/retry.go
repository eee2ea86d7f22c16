package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// The wait between tries doubles from firstBackoff to maxBackoff.
	firstBackoff = time.Second
	maxBackoff   = 30 * time.Second
	// maxRetryAfter is the longest wait that a server can ask for. Beyond it the client gives up, and never comes early.
	maxRetryAfter = 15 * time.Minute
)

// call is a request with the outcome of its tries so far.
type call struct {
	*Client
	request Request
	read    func(io.Reader) error

	connected atomic.Bool // whether this try reached the server
	// repeated is true where a failed try may have been carried out, and last is the error of the last try.
	repeated bool
	last     error
}

// do tries a request until read has taken a whole reply. It reports whether an earlier try may have been carried out.
func (c *Client) do(ctx context.Context, request Request, read func(io.Reader) error) (repeated bool, err error) {
	k := &call{Client: c, request: request, read: read}
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { k.connected.Store(true) }}
	outgoing, err := c.prepare(httptrace.WithClientTrace(ctx, trace), request)
	if err != nil {
		return false, err
	}
	retrier := &retryablehttp.Client{HTTPClient: c.http, RetryMax: c.options.Retries, CheckRetry: k.finishTry, Backoff: k.backoff}
	_, _ = retrier.Do(outgoing) //nolint:bodyclose // finishTry has closed the reply, and has an error that doesn't quote the URL

	if failure, ok := errors.AsType[*UnavailableError](k.last); ok && ctx.Err() != nil {
		failure.Cause = context.Cause(ctx)
	}
	if refusal, ok := errors.AsType[*RefusedError](k.last); ok {
		refusal.Repeated = k.repeated
		if refusal.Status == http.StatusNotFound && (request.Path == specPath || c.hasNoAPI(ctx)) {
			return k.repeated, c.WrongServer("it has no API")
		}
	}
	return k.repeated, k.last
}

// finishTry reads the reply of a try, so that one that breaks off is retried too, and reports whether to try again.
func (k *call) finishTry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if connected := k.connected.Swap(false); err != nil {
		k.last = k.networkError(err, connected)
	} else {
		k.last = k.receive(response, k.read)
	}
	failure, ok := errors.AsType[*UnavailableError](k.last)
	if !ok {
		return false, nil
	}
	changes := k.request.Method != "" && k.request.Method != http.MethodGet
	k.repeated = k.repeated || changes && failure.MayHaveSucceeded
	failure.MayHaveSucceeded = k.repeated
	if asked := retryablehttp.DefaultBackoff(0, 0, 0, response); asked > maxRetryAfter {
		failure.Cause, failure.permanent = fmt.Errorf("%w; it asks to be left alone for %s", failure.Cause, asked), true
	}
	return !failure.permanent && (!k.repeated || !k.request.Once) && ctx.Err() == nil, nil
}

func (k *call) backoff(_, _ time.Duration, retries int, response *http.Response) time.Duration {
	least := retryablehttp.DefaultBackoff(firstBackoff, maxBackoff, retries, nil)
	// The jitter keeps the jobs of one sweep, which fail together, from coming back together.
	wait := retryablehttp.DefaultBackoff(least, least, 0, response)
	wait = max(wait, least) + rand.N(least/2)
	if failure, ok := errors.AsType[*UnavailableError](k.last); ok && k.options.OnRetry != nil {
		k.options.OnRetry(failure.Cause, wait)
	}
	return min(wait, k.longestWait)
}

// specPath is a route that every server has.
var specPath = API("openapi.json")

// hasNoAPI tells why a request got a 404: a server says the same of a run that it lacks as of a wrong path to its API.
func (c *Client) hasNoAPI(ctx context.Context) bool {
	once := *c
	once.options.Retries = 0
	_, err := once.do(ctx, Request{Path: specPath}, func(io.Reader) error { return nil })
	failure, ok := errors.AsType[*UnavailableError](err)
	return ok && failure.permanent
}
