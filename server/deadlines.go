package server

import (
	"io"
	"net/http"
	"time"
)

// What counts as progress, in bytes. Less than that must come within one timeout, or a trickle could hold a connection for days.
const (
	readProgress  = 1 << 10
	writeProgress = 32 << 10
)

// withDeadlines cuts off a client that keeps the server waiting for too long. http.Server's own ReadTimeout and
// WriteTimeout can't: they bound a whole request, and so would cut a large upload or export that is going well.
func withDeadlines(next http.Handler, timeout time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := &pacedReply{ResponseWriter: w, connection: http.NewResponseController(w), timeout: timeout}
		if r.ContentLength != 0 {
			// This deadline is for net/http, which reads the rest of a body that the handler has no use for.
			_ = reply.connection.SetReadDeadline(time.Now().Add(timeout))
			r = r.WithContext(r.Context()) // a copy, as net/http expects to find its own type of body
			r.Body = &pacedBody{ReadCloser: r.Body, reply: reply, patience: timeout}
		}
		next.ServeHTTP(reply, r)
		reply.renew() // for what is still buffered
	})
}

// pacedReply gives each part of a reply its own deadline. Setting one fails only where there is no connection to wait
// for, which is why no such error is looked at.
type pacedReply struct {
	http.ResponseWriter
	connection *http.ResponseController
	timeout    time.Duration
	// readsUnpaced is set once the handler has chosen a read deadline of its own, or the body has ended.
	readsUnpaced bool
}

func (p *pacedReply) renew() { _ = p.connection.SetWriteDeadline(time.Now().Add(p.timeout)) }

func (p *pacedReply) Write(data []byte) (written int, err error) {
	for {
		p.renew()
		n, err := p.ResponseWriter.Write(data[written:min(written+writeProgress, len(data))])
		if written += n; err != nil || written == len(data) {
			return written, err
		}
	}
}

func (p *pacedReply) Flush() {
	p.renew()
	_ = p.connection.Flush() // the next write reports the failure
}

// SetReadDeadline is what an [http.ResponseController] calls.
func (p *pacedReply) SetReadDeadline(deadline time.Time) error {
	p.readsUnpaced = true
	return p.connection.SetReadDeadline(deadline)
}

func (p *pacedReply) Unwrap() http.ResponseWriter { return p.ResponseWriter }

// pacedBody counts only the time spent waiting for the client, not what the server takes between reads.
type pacedBody struct {
	io.ReadCloser
	reply *pacedReply
	// received counts the bytes since the last progress, and patience is the time left for the next.
	received int
	patience time.Duration
}

func (b *pacedBody) Read(buffer []byte) (int, error) {
	if b.reply.readsUnpaced {
		return b.ReadCloser.Read(buffer)
	}
	start := time.Now()
	_ = b.reply.connection.SetReadDeadline(start.Add(b.patience))
	n, err := b.ReadCloser.Read(buffer)
	b.patience -= time.Since(start)
	if b.received += n; b.received >= readProgress {
		b.received, b.patience = 0, b.reply.timeout
	}
	// After the body net/http watches for a hang-up, and would take a deadline that passes for one.
	b.reply.readsUnpaced = err != nil
	return n, err
}
