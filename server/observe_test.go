package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

func TestTheLogHasALineForEachRequestAndNoSecret(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	secret := s.Token(model.ScopePublish)
	var log bytes.Buffer
	handler := server.New(s.Store, server.Config{AdminToken: servertest.AdminToken, Logger: slog.New(slog.NewJSONHandler(&log, nil))})
	type line struct {
		Level, Path, Error string
		Status             int
		ID                 string `json:"request_id"`
		Token              string `json:"token_name"`
	}
	// logged makes a request, and returns its line, which is the zero line if it has none.
	logged := func(method, target, body, header, value string) (got line, reply *httptest.ResponseRecorder) {
		t.Helper()
		request, reply := httptest.NewRequestWithContext(t.Context(), method, target, strings.NewReader(body)), httptest.NewRecorder()
		request.Header.Set(header, value)
		log.Reset()
		handler.ServeHTTP(reply, request)
		for _, hidden := range []string{secret, servertest.AdminToken, "hf_secret"} {
			if strings.Contains(log.String(), hidden) {
				t.Errorf("the log holds a secret: %s", &log)
			}
		}
		if err := json.Unmarshal(log.Bytes(), &got); err != nil && log.Len() > 0 {
			t.Errorf("not one line of JSON: %s", &log)
		}
		return got, reply
	}

	got, reply := logged(http.MethodPost, "/api/v1/results?env=HF_TOKEN%3Dhf_secret", smallSweep, "Authorization", "Bearer "+secret)
	want := line{Level: "INFO", Path: "/api/v1/results", Status: http.StatusOK, ID: reply.Header().Get("X-Request-Id"), Token: "publish"}
	if got != want || got.ID == "" {
		t.Errorf("an upload is logged as %+v, want %+v", got, want)
	}
	if got, _ := logged(http.MethodGet, "/", "", "X-Request-Id", "from-the-proxy"); got.ID != "from-the-proxy" {
		t.Errorf("a proxy's id became %q", got.ID)
	}
	if got, _ := logged(http.MethodGet, "/", "", "X-Request-Id", `a" b`); len(got.ID) != 16 {
		t.Errorf("a malformed id became %q", got.ID)
	}
	if got, _ := logged(http.MethodGet, "/healthz", "", "Accept", "*/*"); got != (line{}) {
		t.Errorf("a probe that passes is logged: %+v", got)
	}
	for _, pasted := range []string{secret, servertest.AdminToken} {
		logged(http.MethodPost, "/signin", "token="+pasted, "Content-Type", "application/x-www-form-urlencoded")
		if got, _ := logged(http.MethodDelete, "/api/v1/tokens/"+pasted+"?token="+pasted, "", "X-Request-Id", pasted); got.Path != "/api/v1/tokens/[token]" {
			t.Errorf("the path is logged as %q", got.Path)
		}
	}

	s.Store.Close()
	got, reply = logged(http.MethodGet, "/api/v1/catalog", "", "Accept", "*/*")
	if got.Level != "ERROR" || got.Error == "" || !strings.Contains(reply.Body.String(), got.ID) {
		t.Errorf("a failure is logged as %+v, and answered with %s", got, reply.Body)
	}
}

func TestMetricsCountByRouteAndStayBounded(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{Version: "1.2.3"})
	added := s.Upload("", smallSweep).Added
	s.Upload("dry_run=true&run=other", smallSweep)
	series := func(round int) []string {
		for _, path := range []string{"/nothing-%d", "/results/99%d", "/assets/%d", "/api/nothing/%d"} {
			s.Get(fmt.Sprintf(path, round))
		}
		s.Do(fmt.Sprint("BREW", round), "/", nil)
		s.Get("/metrics")
		var names []string
		for line := range strings.Lines(string(s.Get("/metrics").Want(http.StatusOK).Body)) {
			names = append(names, line[:strings.LastIndexByte(line, ' ')])
		}
		return names
	}
	series(0)
	if first, second := series(1), series(2); !slices.Equal(first, second) {
		t.Errorf("new paths and methods made new series:\n%q\n%q", first, second)
	}
	s.Get("/metrics").Want(http.StatusOK,
		`paretoboard_http_requests_total{method="GET",route="/results/:id",status="404"} 3`,
		`paretoboard_http_request_duration_seconds_count{method="POST",route="/api/v1/results"} 2`,
		fmt.Sprintf("paretoboard_uploaded_rows_total{outcome=\"added\"} %d\n", added),
		`paretoboard_build_info{version="1.2.3"} 1`, "paretoboard_database_connections_max 16")
}

func TestAServerWithoutItsDatabaseIsLiveButNotHealthy(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{Logger: slog.New(slog.DiscardHandler)})
	s.Store.Close()
	s.Get("/livez").Want(http.StatusOK)
	if status := s.Get("/healthz").Status; status < http.StatusInternalServerError {
		t.Errorf("/healthz gives %d", status)
	}
}
