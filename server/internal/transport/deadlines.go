package transport

import (
	"context"
	"io"
	"net/http"
	"time"
)

// What counts as progress, in bytes. Less than that must come within one timeout, or a trickle could hold a connection for days.
const (
	readProgress  = 1 << 10
	writeProgress = 32 << 10
)

// WithDeadlines cuts off a client that keeps the server waiting for too long. http.Server's own ReadTimeout and
// WriteTimeout can't: they bound a whole request, and so would cut a large upload or export that is going well.
func WithDeadlines(next http.Handler, timeout time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := &deadlineWriter{ResponseWriter: w, connection: http.NewResponseController(w), timeout: timeout, client: client{address: clientAddress(r)}}
		r = r.WithContext(context.WithValue(r.Context(), clientKey{}, &reply.client)) // a copy, as net/http expects to find its own type of body
		if r.ContentLength != 0 {
			// This deadline is for net/http, which reads the rest of a body that the handler has no use for.
			_ = reply.connection.SetReadDeadline(time.Now().Add(timeout))
			r.Body = &deadlineReader{ReadCloser: r.Body, reply: reply, timeLeft: timeout}
		}
		next.ServeHTTP(reply, r)
		reply.renew() // for what is still buffered
	})
}

// deadlineWriter gives each part of a reply its own deadline. Setting one fails only where there is no connection to wait
// for, which is why no such error is looked at.
type deadlineWriter struct {
	http.ResponseWriter
	connection *http.ResponseController
	timeout    time.Duration
	client     client
	// ownsReadDeadline is set once the handler has chosen a read deadline of its own, or the body has ended.
	ownsReadDeadline bool
}

// renew starts the wait for the client to take the next part.
func (p *deadlineWriter) renew() {
	_ = p.connection.SetWriteDeadline(time.Now().Add(p.timeout))
	p.client.waitFor(p.connection.SetWriteDeadline)
}

func (p *deadlineWriter) Write(data []byte) (written int, err error) {
	defer p.client.waitFor(nil)
	for {
		p.renew()
		n, err := p.ResponseWriter.Write(data[written:min(written+writeProgress, len(data))])
		if written += n; err != nil || written == len(data) {
			return written, err
		}
	}
}

func (p *deadlineWriter) Flush() {
	defer p.client.waitFor(nil)
	p.renew()
	_ = p.connection.Flush() // the next write reports the failure
}

// SetReadDeadline is what an [http.ResponseController] calls.
func (p *deadlineWriter) SetReadDeadline(deadline time.Time) error {
	p.ownsReadDeadline = true
	return p.connection.SetReadDeadline(deadline)
}

func (p *deadlineWriter) Unwrap() http.ResponseWriter { return p.ResponseWriter }

// deadlineReader counts only the time spent waiting for the client, not what the server takes between reads.
type deadlineReader struct {
	io.ReadCloser
	reply *deadlineWriter
	// received counts the bytes since the last progress, and timeLeft is the time left for the next.
	received int
	timeLeft time.Duration
}

func (b *deadlineReader) Read(buffer []byte) (int, error) {
	if b.reply.ownsReadDeadline {
		return b.ReadCloser.Read(buffer)
	}
	start := time.Now()
	_ = b.reply.connection.SetReadDeadline(start.Add(b.timeLeft))
	b.reply.client.waitFor(b.reply.connection.SetReadDeadline)
	n, err := b.ReadCloser.Read(buffer)
	b.reply.client.waitFor(nil)
	b.timeLeft -= time.Since(start)
	if b.received += n; b.received >= readProgress {
		b.received, b.timeLeft = 0, b.reply.timeout
	}
	// After the body net/http watches for a hang-up, and would take a deadline that passes for one.
	b.reply.ownsReadDeadline = err != nil
	return n, err
}
