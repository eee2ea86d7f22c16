package client

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const secret = "pb_not-to-be-seen"

// script is a server that gives each try the next of its replies, with a client that notes its waits and takes none.
type script struct {
	*Client
	tries atomic.Int32
	waits []time.Duration
}

func newScript(t *testing.T, replies ...http.HandlerFunc) *script {
	t.Helper()
	s := &script{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		replies[min(int(s.tries.Add(1)), len(replies))-1](w, r)
	}))
	t.Cleanup(server.Close)
	var err error
	if s.Client, err = New(Options{Server: server.URL + "/bench/", Token: secret + "\n", Retries: 3}); err != nil {
		t.Fatal(err)
	}
	s.longestWait, s.options.OnRetry = 0, func(_ error, wait time.Duration) { s.waits = append(s.waits, wait) }
	return s
}

func answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func problem(status int, detail string) http.HandlerFunc {
	return answer(status, fmt.Sprintf(`{"detail": %q}`, detail), "Content-Type", "application/problem+json")
}

func hangUp(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	panic(http.ErrAbortHandler)
}

func breakOff(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, "half")
	w.(http.Flusher).Flush()
	panic(http.ErrAbortHandler)
}

var (
	ok   = answer(200, "{}")
	post = Request{Method: http.MethodPost, Path: API("results"), Query: url.Values{"env": {"KEY=" + secret}}, JSON: 1}
)

func TestEveryTrySendsTheWholeRequest(t *testing.T) {
	s := newScript(t, hangUp, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s %s", r.Method, r.RequestURI, r.Header.Get("Authorization"), body)
	})
	got, err := s.Text(t.Context(), Request{
		Method: http.MethodPost, Path: API("runs", "a/b?c", "publish"), Query: url.Values{"note": {"x&y"}},
		File: io.NewSectionReader(strings.NewReader("rows"), 0, 4),
	})
	if want := "POST /bench/api/v1/runs/a%2Fb%3Fc/publish?note=x%26y Bearer " + secret + " rows"; got != want || err != nil {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestRetries(t *testing.T) {
	once := post
	once.Once = true
	for name, test := range map[string]struct {
		request  Request
		replies  []http.HandlerFunc
		tries    int32
		repeated bool
		failure  string
	}{
		"busy":                  {post, []http.HandlerFunc{answer(429, ""), ok}, 2, false, ""},
		"bad gateway":           {post, []http.HandlerFunc{answer(502, ""), answer(429, ""), ok}, 3, true, ""},
		"lost reply":            {post, []http.HandlerFunc{hangUp, ok}, 2, true, ""},
		"half a reply":          {post, []http.HandlerFunc{breakOff, ok}, 2, true, ""},
		"a read is never twice": {Request{}, []http.HandlerFunc{breakOff, ok}, 2, false, ""},
		"never answered":        {post, []http.HandlerFunc{hangUp}, 4, true, "may have gone through"},
		"down for good":         {Request{}, []http.HandlerFunc{problem(503, "no database")}, 4, false, "503 Service Unavailable: no database"},
		"refused":               {post, []http.HandlerFunc{problem(422, "row 3 is bad")}, 1, false, "row 3 is bad"},
		"gone after lost reply": {post, []http.HandlerFunc{hangUp, problem(404, "no such token"), ok}, 3, true, "may have gone through"},
		"once, and busy":        {once, []http.HandlerFunc{answer(429, ""), ok}, 2, false, ""},
		"once, and lost":        {once, []http.HandlerFunc{hangUp, ok}, 1, true, "may have gone through"},
		"too long a wait":       {post, []http.HandlerFunc{answer(429, "", "Retry-After", "3600")}, 1, false, "1h0m0s"},
		"redirect":              {post, []http.HandlerFunc{answer(301, "", "Location", "/moved?key="+secret), ok}, 1, false, "/moved: check"},
		"sign-in page":          {post, []http.HandlerFunc{answer(200, "<html>Sign in")}, 1, false, "web page"},
		"other server":          {post, []http.HandlerFunc{answer(404, "nothing")}, 1, false, "Paretoboard's address"},
		"not JSON":              {post, []http.HandlerFunc{answer(200, "fine")}, 1, false, "not the JSON expected"},
		"proxy's limit":         {post, []http.HandlerFunc{answer(413, "<html>")}, 1, false, "413 Request Entity Too Large, perhaps from a proxy"},
		"token echoed":          {post, []http.HandlerFunc{problem(401, "bad: Bearer "+secret)}, 1, false, "Bearer [token]"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScript(t, test.replies...)
			reply, err := s.Call(t.Context(), test.request, nil)
			if s.tries.Load() != test.tries || reply.Repeated != test.repeated {
				t.Errorf("%d tries, repeated %t; want %d, %t", s.tries.Load(), reply.Repeated, test.tries, test.repeated)
			}
			if text := fmt.Sprint(err); (err == nil) != (test.failure == "") || !strings.Contains(text, test.failure) || strings.Contains(text, secret) {
				t.Errorf("error %q, want %q and no token", text, test.failure)
			}
		})
	}
}

func TestWaitsGrowAndObeyTheServer(t *testing.T) {
	s := newScript(t,
		answer(429, "", "Retry-After", "40"),
		answer(503, "", "Retry-After", "120"),
		answer(500, "", "Retry-After", "soon"),
		ok)
	if _, err := s.Call(t.Context(), post, nil); err != nil {
		t.Fatal(err)
	}
	for i, least := range []time.Duration{40 * time.Second, 2 * time.Minute, 4 * time.Second} {
		if s.waits[i] < least || s.waits[i] > least+2*time.Second {
			t.Errorf("wait %d is %s, want a little over %s", i+1, s.waits[i], least)
		}
	}
}

func TestARefusedConnectionHasNotSucceeded(t *testing.T) {
	s := newScript(t, ok)
	s.base = "http://127.0.0.1:0" // where nothing can listen
	_, err := s.Call(t.Context(), post, nil)
	if failure, is := errors.AsType[*UnavailableError](err); !is || failure.MayHaveSucceeded || len(s.waits) != 3 || strings.Contains(err.Error(), secret) {
		t.Errorf("%v, after %d waits", err, len(s.waits))
	}
}

func TestASilentServerIsGivenUp(t *testing.T) {
	s := newScript(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s.options.Timeout, s.http = 50*time.Millisecond, newHTTPClient(50*time.Millisecond)
	if _, err := s.Text(t.Context(), Request{}); err == nil || !strings.Contains(err.Error(), "nothing was sent or received for 50ms") {
		t.Errorf("got %v", err)
	}
}

func TestADownloadStartsAgain(t *testing.T) {
	s := newScript(t, breakOff, answer(200, "whole"))
	if got, err := s.Text(t.Context(), Request{}); got != "whole" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	full := errors.New("the disk is full")
	if err := s.Download(t.Context(), Request{}, func() (io.Writer, error) { return nil, full }); !errors.Is(err, full) || s.tries.Load() != 3 {
		t.Errorf("got %v after %d tries, want the writer's error and no retry", err, s.tries.Load())
	}
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.com":                   "https://example.com/runs",
		"https://example.com/bench/":            "https://example.com/bench/runs",
		"https://example.com/bench/api/v1/":     "https://example.com/bench/runs",
		"localhost:8080":                        "",
		"":                                      "",
		"https://me:" + secret + "@example.com": "",
		"https://example.com/?token=" + secret:  "",
	} {
		c, err := New(Options{Server: address})
		switch {
		case want == "" && (err == nil || strings.Contains(err.Error(), secret)):
			t.Errorf("%q: error %v, want one that doesn't quote it", address, err)
		case want != "" && (err != nil || c.URL("/runs") != want):
			t.Errorf("%q: error %v, want %s", address, err, want)
		}
	}
}
