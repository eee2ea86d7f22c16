package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/go-json-experiment/json"
)

// largeBody is the size from which the server is asked first, so that a bad token is refused before the body is sent.
const largeBody = 256 << 10

// newHTTPClient returns a client that gives up on a connection once nothing has moved on it for timeout, if that isn't 0.
func newHTTPClient(timeout time.Duration) *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if dial := transport.DialContext; timeout > 0 {
		transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			ctx, cancel := context.WithTimeout(ctx, timeout)
			defer cancel()
			conn, err := dial(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return idleConn{conn, timeout}, nil
		}
	}
	// A followed redirect would turn an upload into a GET, whose 200 would pass for success.
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// idleConn moves its deadline on with each read and write.
type idleConn struct {
	net.Conn
	timeout time.Duration
}

func (c idleConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.timeout)) // it fails only where the read does
	return c.Conn.Read(p)
}

func (c idleConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.timeout)) // likewise
	return c.Conn.Write(p)
}

// receive hands a successful reply to read. A network error is an [*UnavailableError], even where it is read that meets it.
func (c *Client) receive(response *http.Response, read func(io.Reader) error) error {
	defer response.Body.Close()
	if err := c.checkResponse(response); err != nil {
		return err
	}
	body := &countingReader{reader: response.Body}
	err := read(body)
	if body.err != nil {
		return c.networkError(fmt.Errorf("the reply broke off: %w", body.err), true)
	}
	return err
}

func (c *Client) prepare(ctx context.Context, request Request) (*retryablehttp.Request, error) {
	file, contentType := request.File, cmp.Or(request.ContentType, "application/octet-stream")
	if request.JSON != nil {
		document, err := json.Marshal(request.JSON)
		if err != nil {
			return nil, err
		}
		file, contentType = Bytes(document), "application/json"
	}
	outgoing, err := retryablehttp.NewRequestWithContext(ctx, request.Method, c.URL(request.Path), nil)
	if err != nil {
		return nil, err
	}
	outgoing.URL.RawQuery = request.Query.Encode()
	outgoing.Header.Set("User-Agent", "paretoboard")
	if c.options.Token != "" {
		outgoing.Header.Set("Authorization", "Bearer "+c.options.Token)
	}
	if file != nil && file.Size() > 0 {
		if err := outgoing.SetBody(func() (io.Reader, error) {
			return &countingReader{reader: io.NewSectionReader(file, 0, file.Size()), progress: request.Progress}, nil
		}); err != nil {
			return nil, err
		}
		outgoing.ContentLength, outgoing.GetBody = file.Size(), nil // with it, the transport could repeat the request unseen
		outgoing.Header.Set("Content-Type", contentType)
		if file.Size() >= largeBody {
			outgoing.Header.Set("Expect", "100-continue")
		}
	}
	return outgoing, nil
}

func (c *Client) networkError(err error, connected bool) *UnavailableError {
	// The transport's error quotes the whole URL, whose query may hold a recipe's variables.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("nothing was sent or received for %s", c.options.Timeout)
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	permanent := untrusted || errors.Is(err, http.ErrSchemeMismatch)
	return &UnavailableError{Server: c.base, Cause: err, MayHaveSucceeded: connected, permanent: permanent, flag: c.options.Flag}
}

// countingReader reports the bytes that have passed through it, and remembers its error.
type countingReader struct {
	reader   io.Reader
	progress func(total int64) // may be nil
	total    int64
	err      error
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.reader.Read(p)
	if r.total += int64(n); r.progress != nil {
		r.progress(r.total)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}
