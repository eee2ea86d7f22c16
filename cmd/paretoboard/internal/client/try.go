package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
)

// largeBody is the size from which the server is asked first, so that a bad token is refused before the body is sent.
const largeBody = 256 << 10

// try makes a request once. A fault of the network is an [*UnavailableError], even where it is read that meets it.
func (c *Client) try(ctx context.Context, request Request, read func(io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := cmp.Or(c.options.Timeout, math.MaxInt64)
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("nothing was sent or received for %s", patience)) })
	defer watchdog.Stop()

	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	outgoing, err := c.prepare(httptrace.WithClientTrace(ctx, trace), request, func(sent int64) {
		watchdog.Reset(patience)
		if request.Progress != nil {
			request.Progress(sent)
		}
	})
	if err != nil {
		return err
	}
	response, err := c.http.Do(outgoing)
	if err != nil {
		return c.networkFault(ctx, err, connected.Load())
	}
	defer response.Body.Close()
	if err := c.judge(response); err != nil {
		return err
	}

	body := &meter{reader: response.Body, moved: func(int64) { watchdog.Reset(patience) }}
	if err = read(body); body.fault != nil {
		return c.networkFault(ctx, fmt.Errorf("the reply broke off: %w", body.fault), true)
	}
	return err
}

func (c *Client) prepare(ctx context.Context, request Request, sent func(int64)) (*http.Request, error) {
	file, contentType := request.File, cmp.Or(request.ContentType, "application/octet-stream")
	if request.JSON != nil {
		document, err := json.Marshal(request.JSON)
		if err != nil {
			return nil, err
		}
		file, contentType = io.NewSectionReader(bytes.NewReader(document), 0, int64(len(document))), "application/json"
	}
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, c.URL(request.Path), nil)
	if err != nil {
		return nil, err
	}
	outgoing.URL.RawQuery = request.Query.Encode()
	outgoing.Header.Set("User-Agent", "paretoboard")
	if c.options.Token != "" {
		outgoing.Header.Set("Authorization", "Bearer "+c.options.Token)
	}
	if file != nil && file.Size() > 0 {
		outgoing.Body = io.NopCloser(&meter{reader: io.NewSectionReader(file, 0, file.Size()), moved: sent})
		outgoing.ContentLength = file.Size()
		outgoing.Header.Set("Content-Type", contentType)
		if file.Size() >= largeBody {
			outgoing.Header.Set("Expect", "100-continue")
		}
	}
	return outgoing, nil
}

func (c *Client) networkFault(ctx context.Context, err error, connected bool) *UnavailableError {
	// The transport's error quotes the whole URL, whose query may hold a recipe's variables.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return &UnavailableError{
		Server: c.base, Cause: cmp.Or(context.Cause(ctx), err), InDoubt: connected,
		lasting: untrusted || errors.Is(err, http.ErrSchemeMismatch),
	}
}

// meter reports the bytes that have passed through a reader, and remembers its fault.
type meter struct {
	reader io.Reader
	moved  func(total int64)
	total  int64
	fault  error
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.reader.Read(p)
	m.total += int64(n)
	m.moved(m.total)
	if err != nil && !errors.Is(err, io.EOF) {
		m.fault = err
	}
	return n, err
}
