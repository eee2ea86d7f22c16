package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"paretoboard/server/servertest"
	"paretoboard/store/storetest"
)

// serving is a serve command that is running.
type serving struct {
	url string
	// signal does what SIGTERM does, and wait then returns the exit code and the log.
	signal func()
	wait   func() (int, string)
}

// sharedLog can be read while a request that was cut off still writes its line.
type sharedLog struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *sharedLog) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *sharedLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// startServing runs serve on a free port, in a test that is isolated.
func startServing(t *testing.T, flags ...string) serving {
	t.Helper()
	t.Setenv("PARETOBOARD_ADMIN_TOKEN", servertest.AdminToken+"\n")
	ctx, signal := context.WithCancel(t.Context())
	announcements, stdout := io.Pipe()
	var log sharedLog
	wait := sync.OnceValues(func() (int, string) {
		defer stdout.Close()
		code := execute(ctx, append([]string{"serve"}, flags...), newConsole(nil, stdout, &log))
		return code, log.String()
	})
	go wait()
	t.Cleanup(func() { wait() })

	line, err := bufio.NewReader(announcements).ReadString('\n')
	if err != nil {
		t.Fatal(wait())
	}
	_, address, _ := strings.Cut(line, " is at ")
	return serving{strings.TrimSpace(address), signal, wait}
}

// beginUpload sends the head of an upload of twoPoints, and returns once the server asks for its body.
func beginUpload(t *testing.T, s serving) (net.Conn, *bufio.Reader) {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	fmt.Fprintf(conn, "POST /api/v1/results HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n",
		servertest.AdminToken, len(twoPoints))
	replies := bufio.NewReader(conn)
	wantReply(t, replies, http.StatusContinue, "")
	return conn, replies
}

func wantReply(t *testing.T, replies *bufio.Reader, status int, text string) {
	t.Helper()
	reply, err := http.ReadResponse(replies, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if body, _ := io.ReadAll(reply.Body); reply.StatusCode != status || !strings.Contains(string(body), text) {
		t.Fatalf("got %d %s, want %d with %q", reply.StatusCode, body, status, text)
	}
}

func TestStoppingLetsAnUploadFinish(t *testing.T) {
	isolate(t)
	s := startServing(t, "--database-url", storetest.URL(t), "--log-format", "json")
	conn, replies := beginUpload(t, s)

	s.signal()
	for command(t, "health --server", s.url).code == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	fmt.Fprint(conn, twoPoints)
	wantReply(t, replies, http.StatusOK, `"added":2`)

	code, log := s.wait()
	if code != 0 || !strings.Contains(log, `"path":"/api/v1/results","status":200`) {
		t.Errorf("exit code %d, with the log:\n%s", code, log)
	}
	for line := range strings.Lines(log) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
}

func TestStoppingDoesNotWaitForEver(t *testing.T) {
	isolate(t)
	s := startServing(t, "--database-url", storetest.URL(t), "--shutdown-timeout", "10ms")
	beginUpload(t, s)
	s.signal()
	if code, log := s.wait(); code != 0 || !strings.Contains(log, "cutting off") {
		t.Errorf("exit code %d, with the log:\n%s", code, log)
	}
}

func TestAStalledUploadIsToldSo(t *testing.T) {
	isolate(t)
	s := startServing(t, "--database-url", storetest.URL(t), "--stall-timeout", "1s")
	_, replies := beginUpload(t, s)
	wantReply(t, replies, http.StatusRequestTimeout, "nothing was stored")
}

// hangsUp returns an address at which every connection is closed at once.
func hangsUp(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestADatabasesPasswordIsNeverShown(t *testing.T) {
	isolate(t)
	notPostgres := hangsUp(t)
	host, port, _ := strings.Cut(notPostgres, ":")
	for _, url := range []string{
		"postgres://user:sesame@" + notPostgres + "/db",
		"postgres://" + notPostgres + "/db?user=me@example&password=sesame",
		"postgres://user:sesame@" + notPostgres + "/db?sslmode=wrong",
		"postgres://user:%sesame@" + notPostgres + "/db",
		"postgres://user:open@sesame@" + notPostgres + "/db",
		"postgres://" + notPostgres + "/sesame@" + notPostgres + "/db",
		"postgres://" + notPostgres + "?sesame@" + notPostgres + "/db",
		"host=" + host + " port=" + port + " password=sesame",
		"host=" + host + " port=" + port + " password='open sesame",
	} {
		for _, line := range []string{"serve --database-url", "backup - --database-url"} {
			if got := command(t, line, url).want(exitFailure); strings.Contains(got.stdout+got.stderr, "sesame") {
				t.Errorf("%s %s: %s", line, url, got.stderr)
			}
		}
	}
}
