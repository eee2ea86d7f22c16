// Package client calls a Paretoboard server's HTTP API, for the commands that read or change data.
//
// It retries what may go better a second time, and keeps track of whether a failed try may have been carried out all
// the same, so that a command can say what is true. An error is a [*RefusedError], an [*UnavailableError] or the caller's own,
// and never holds the token.
package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Options say which server to call, and how to retry.
type Options struct {
	// Server is the address of the dashboard, with its path if it has one.
	Server string
	// Service says what the server is, and Flag which flag gives its address. They are empty for a Paretoboard at --server.
	Service, Flag string
	// Token may be empty.
	Token string
	// Retries is the number of tries after the first.
	Retries int
	// Timeout ends a try in which nothing has been sent or received for so long. Zero means never.
	Timeout time.Duration
	// OnRetry, if set, is told of each failed try before the wait for the next.
	OnRetry func(cause error, wait time.Duration)
}

// Client calls one server.
type Client struct {
	options Options
	base    string // without a final slash
	http    *http.Client
	// longestWait cuts short the waits between tries, for tests.
	longestWait time.Duration
}

// New checks the options, and makes no connection.
func New(options Options) (*Client, error) {
	// An address is not quoted back, as what is wrong with it may be a password or a token in the wrong place.
	address, err := url.Parse(strings.TrimSpace(options.Server))
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("the server's address must be a URL, such as https://bench.example.com or http://127.0.0.1:8080")
	case address.User != nil || address.RawQuery != "" || address.Fragment != "":
		return nil, errors.New("the server's address must have no user, password, query or fragment: give the dashboard's bare address")
	}
	options.Token = strings.TrimSpace(options.Token)
	if strings.ContainsFunc(options.Token, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return nil, errors.New("the token has a line break or another control character in it: copy it again")
	}
	return &Client{
		options: options,
		base:    strings.TrimSuffix(strings.TrimRight(address.String(), "/"), apiPath),
		http:    newHTTPClient(options.Timeout), longestWait: math.MaxInt64,
	}, nil
}

const apiPath = "/api/v1"

// API gives the path of a route of the API from its segments, which it escapes: API("runs", id, "publish").
func API(segments ...string) string {
	path := []string{apiPath}
	for _, segment := range segments {
		path = append(path, url.PathEscape(segment))
	}
	return strings.Join(path, "/")
}

// URL gives the address of a path on the server, such as the link of a receipt.
func (c *Client) URL(path string) string { return c.base + "/" + strings.TrimPrefix(path, "/") }

// Request is a call to make.
type Request struct {
	// Method is GET where it is empty.
	Method string
	// Path is escaped, and relative to the server's address. See [API].
	Path  string
	Query url.Values
	// JSON, if set, is encoded as the body.
	JSON any
	// File, if set, is sent as the body, from its start at each try.
	File *io.SectionReader
	// ContentType is that of File.
	ContentType string
	// Progress, if set, is told how many bytes of the body a try has sent. It is called from another goroutine.
	Progress func(sent int64)
	// Once marks a request that must not be carried out twice. It is retried only if the server surely didn't act on it.
	Once bool
}

// Bytes makes a [Request.File] of some bytes.
func Bytes(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// Reply is the body of a successful reply, as JSON.
type Reply struct {
	JSON jsontext.Value
	// Repeated is true where an earlier try got no clear answer, so that the server may have acted on that one too.
	Repeated bool
}

// Call makes a request whose reply is JSON or empty, and decodes that into value unless it is nil.
func (c *Client) Call(ctx context.Context, request Request, value any) (Reply, error) {
	var reply Reply
	var err error
	reply.Repeated, err = c.do(ctx, request, func(body io.Reader) (err error) {
		reply.JSON, err = io.ReadAll(body)
		return err
	})
	if err != nil || len(reply.JSON) == 0 && value == nil {
		return reply, err
	}
	if err := json.Unmarshal(reply.JSON, cmp.Or(value, any(new(any)))); err != nil {
		return reply, c.WrongServer("the reply is not the JSON expected")
	}
	return reply, nil
}

// Download makes a request, and copies its reply to a writer that restart returns. A reply that breaks off is asked for
// again, so restart must drop whatever the last writer was given.
func (c *Client) Download(ctx context.Context, request Request, restart func() (io.Writer, error)) error {
	_, err := c.do(ctx, request, func(body io.Reader) error {
		w, err := restart()
		if err == nil {
			_, err = io.Copy(w, body)
		}
		return err
	})
	return err
}

// Text makes a request, and returns its reply whole.
func (c *Client) Text(ctx context.Context, request Request) (string, error) {
	var text strings.Builder
	err := c.Download(ctx, request, func() (io.Writer, error) {
		text.Reset()
		return &text, nil
	})
	return text.String(), err
}

// WrongServer is the error for a reply that no Paretoboard server would give.
func (c *Client) WrongServer(why string) *UnavailableError {
	cause := fmt.Errorf("%s: check that this is %s's address, path included", why, cmp.Or(c.options.Service, "a Paretoboard"))
	return &UnavailableError{Server: c.base, permanent: true, Cause: cause}
}

// redact takes the token out of a text from the other side, which may be a proxy that repeats the request.
func (c *Client) redact(text string) string {
	// Replacing a placeholder such as "x" or "token" would only garble the text.
	const shortestSecret = 8
	if len(c.options.Token) < shortestSecret {
		return text
	}
	return strings.ReplaceAll(text, c.options.Token, "[token]")
}
