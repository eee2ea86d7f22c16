package main

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"paretoboard/server"
	"paretoboard/server/servertest"
)

// nowhere is an address at which nothing can listen. The port of a server that has stopped may be another test's by now.
const nowhere = "http://127.0.0.1:0"

// isolate leaves the test in an empty folder, with no variable that could lead a command to a developer's own server or data.
func isolate(t *testing.T) {
	t.Helper()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, variablePrefix) && name != "PARETOBOARD_POSTGRES_BIN" || strings.HasPrefix(name, "GITHUB_") {
			t.Setenv(name, "")
		}
	}
	setVariables(t, "GITLAB_CI= BUILDKITE= DATABASE_URL= PARETOBOARD_LISTEN=127.0.0.1:0 PARETOBOARD_SERVER="+nowhere+" PARETOBOARD_TOKEN="+servertest.AdminToken)
	t.Chdir(t.TempDir())
}

// serveForCommands isolates the test, and points its commands at a real server.
func serveForCommands(t *testing.T, config server.Config) *servertest.Server {
	t.Helper()
	isolate(t)
	s := servertest.Start(t, config)
	t.Setenv("PARETOBOARD_SERVER", s.URL)
	return s
}

// setVariables sets NAME=value words.
func setVariables(t *testing.T, words string) {
	t.Helper()
	for word := range strings.FieldsSeq(words) {
		name, value, _ := strings.Cut(word, "=")
		t.Setenv(name, value)
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// outcome is what a command line did.
type outcome struct {
	t              *testing.T
	line           string
	code           int
	stdout, stderr string
}

// command runs a line of words, followed by arguments that may have spaces.
func command(t *testing.T, line string, more ...string) outcome {
	t.Helper()
	return commandWithInput(t, "", line, more...)
}

func commandWithInput(t *testing.T, stdin, line string, more ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code := execute(t.Context(), append(strings.Fields(line), more...), newConsole(strings.NewReader(stdin), &stdout, &stderr))
	if strings.Contains(stdout.String()+stderr.String(), servertest.AdminToken) {
		t.Errorf("%s: the token is in the output:\n%s%s", line, &stdout, &stderr)
	}
	return outcome{t, line, code, stdout.String(), stderr.String()}
}

// want checks the exit code, and that the output has each of some texts.
func (o outcome) want(code int, texts ...string) outcome {
	o.t.Helper()
	if o.code != code {
		o.t.Fatalf("%s: exit code %d, want %d:\n%s%s", o.line, o.code, code, o.stdout, o.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			o.t.Errorf("%s: the output lacks %q:\n%s%s", o.line, text, o.stdout, o.stderr)
		}
	}
	return o
}

// cutFirstReply points the commands at a proxy that passes everything on, but hangs up halfway through the first reply.
func cutFirstReply(t *testing.T, s *servertest.Server) {
	t.Helper()
	target, err := url.Parse(s.URL)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	var cut atomic.Bool
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cut.Swap(true) {
			proxy.ServeHTTP(w, r)
			return
		}
		r.Header.Del("Accept-Encoding")
		reply := httptest.NewRecorder()
		proxy.ServeHTTP(reply, r)
		_, _ = w.Write(reply.Body.Bytes()[:reply.Body.Len()/2])
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(front.Close)
	t.Setenv("PARETOBOARD_SERVER", front.URL)
}

func TestExitCodesTellTheCausesApart(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	writeFile(t, "good.csv", twoPoints)
	writeFile(t, "bad.csv", strings.Replace(twoPoints, ",16,", ",many,", 1))

	command(t, "upload good.csv --run 1").want(0)
	command(t, "upload missing.csv").want(exitFailure, "can't read missing.csv")
	command(t, "upload good.csv --hardwre h200").want(exitUsage, `did you mean "--hardware"`)
	command(t, "upload good.csv --server localhost").want(exitUsage, "must be a URL")
	command(t, "upload bad.csv").want(exitBadData, "bad.csv: row 2: concurrency", "nothing was stored")
	command(t, "upload good.csv --date yesterday").want(exitBadData, "date")
	command(t, "upload good.csv --token=").want(exitBadToken, "set PARETOBOARD_TOKEN")
	command(t, "upload good.csv --token not-the-right-one").want(exitBadToken, "unknown or revoked")
	command(t, "upload good.csv --token", s.Token("read")).want(exitBadToken, "scope")
	command(t, "upload good.csv --retries 0 --server", nowhere).want(exitUnavailable, nowhere)
	command(t, "upload good.csv --server", s.URL+"/elsewhere").want(exitUnavailable, "path included")
	command(t, "upload good.csv --run 1 --attempt 2 --variant other --status candidate").want(exitConflict)
	command(t, "withdraw 99").want(exitNotFound, "no upload 99")
	command(t, "withdraw 1 --server", s.URL+"/elsewhere").want(exitUnavailable, "path included")
	command(t, "health --server", nowhere).want(exitUnavailable, "check that the server is running")
	command(t, "serve --listen 8080").want(exitUsage, "a host and a port")
	command(t, "serve --base-url example.com").want(exitUsage, "--base-url")
	command(t, "serve --data-dir data --read-database-url postgres://127.0.0.1:0/results").want(exitUsage, "needs --database-url")
}

func TestATokenInTheWrongPlaceIsNotRepeated(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	for _, secret := range []string{servertest.AdminToken, s.Token("publish")} {
		for _, line := range []string{"upload", "health", "withdraw", "token revoke", "uploads --limit", "uploads --server"} {
			if got := command(t, line, secret); got.code == 0 || strings.Contains(got.stdout+got.stderr, secret) {
				t.Errorf("%s SECRET: exit code %d:\n%s%s", line, got.code, got.stdout, got.stderr)
			}
		}
	}
}

func TestEmptyVariablesCountAsUnset(t *testing.T) {
	serveForCommands(t, server.Config{})
	setVariables(t, "PARETOBOARD_RETRIES= PARETOBOARD_DRY_RUN= PARETOBOARD_DISAGG= PARETOBOARD_DEMO=")
	commandWithInput(t, twoPoints, "upload -").want(0, "Upload 1: 2 results added")
}

func TestHealthAndVersion(t *testing.T) {
	s := serveForCommands(t, server.Config{Private: true})
	command(t, "health").want(0, "is healthy")
	s.Store.Close()
	command(t, "health").want(exitUnavailable)

	defer func(before string) { version = before }(version)
	version = "1.2.3"
	command(t, "version").want(0, "1.2.3\n")
	command(t, "--version").want(0, "1.2.3\n")
}

func TestTheStatusLineIsForTerminalsOnly(t *testing.T) {
	for interactive, want := range map[bool]string{
		false: "a\ufffd[2J b\n",
		true:  "\r\rSending [######------------------] 25% of 4 kB\r" + strings.Repeat(" ", 46) + "\ra\ufffd[2J b\n",
	} {
		var stderr bytes.Buffer
		c := &console{err: &stderr, interactive: interactive}
		c.status(progress(1000, 4000))
		c.status(progress(1001, 4000))
		c.notef("a\x1b[2J\nb")
		if stderr.String() != want {
			t.Errorf("got %q, want %q", &stderr, want)
		}
	}
}
