package transport

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// pipeListener hands a server connections that are in memory, which lets these tests run on synctest's clock.
type pipeListener chan net.Conn

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, ok := <-l; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l pipeListener) Close() error { close(l); return nil }
func (pipeListener) Addr() net.Addr { return &net.UnixAddr{} }

// exchange sends the head of a request to a handler with a timeout of a minute, and returns the handler's error.
func exchange(t *testing.T, length int, handle func(http.ResponseWriter, *http.Request) error, client func(net.Conn)) (err error) {
	t.Helper()
	synctest.Test(t, func(*testing.T) {
		listener, outcome := make(pipeListener), make(chan error, 1)
		handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { outcome <- handle(w, r) })
		running := &http.Server{Handler: WithDeadlines(handler, time.Minute), ReadHeaderTimeout: time.Second}
		go func() { _ = running.Serve(listener) }()
		defer running.Close()

		near, far := net.Pipe()
		defer near.Close()
		listener <- far
		fmt.Fprintf(near, "POST / HTTP/1.1\r\nHost: test\r\nConnection: close\r\nContent-Length: %d\r\n\r\n", length)
		client(near)
		err = <-outcome
	})
	return err
}

func TestAnUploadIsCutOffOnlyWithoutProgress(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		piece, pieces int
		want          error
	}{
		"slow for an hour": {readProgress, 100, nil},
		"stalled":          {readProgress, 3, os.ErrDeadlineExceeded},
		"a trickle":        {1, 100, os.ErrDeadlineExceeded},
	} {
		err := exchange(t, 100*test.piece, func(_ http.ResponseWriter, r *http.Request) error {
			if _, err := io.ReadAll(r.Body); err != nil {
				return err
			}
			_, _ = r.Body.Read(make([]byte, 1))
			time.Sleep(time.Hour) // storing takes as long as it takes
			return r.Context().Err()
		}, func(conn net.Conn) {
			go func() { _, _ = io.Copy(io.Discard, conn) }()
			for range test.pieces {
				time.Sleep(50 * time.Second)
				_, _ = io.WriteString(conn, strings.Repeat("x", test.piece))
			}
		})
		if !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func TestAnExportIsCutOffOnlyWithoutProgress(t *testing.T) {
	t.Parallel()
	for reads, want := range map[int]error{1000: nil, 3: os.ErrDeadlineExceeded} {
		err := exchange(t, 0, func(w http.ResponseWriter, _ *http.Request) error {
			time.Sleep(time.Hour) // as does a query
			_, err := w.Write(make([]byte, 100*writeProgress))
			return err
		}, func(conn net.Conn) {
			for range reads {
				if _, err := io.CopyN(io.Discard, conn, writeProgress); err != nil {
					return
				}
				time.Sleep(25 * time.Second)
			}
		})
		if !errors.Is(err, want) {
			t.Errorf("%d reads: got %v, want %v", reads, err, want)
		}
	}
}

func TestABodyThatNeverComesDoesNotHoldTheConnection(t *testing.T) {
	t.Parallel()
	var closed error
	_ = exchange(t, 100, func(http.ResponseWriter, *http.Request) error { return nil }, func(conn net.Conn) {
		_ = conn.SetReadDeadline(time.Now().Add(time.Hour))
		_, closed = io.ReadAll(conn)
	})
	if closed != nil {
		t.Errorf("the server kept the connection: %v", closed)
	}
}
