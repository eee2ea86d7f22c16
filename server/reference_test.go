package server_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"paretoboard/server"
	"paretoboard/server/servertest"
)

func TestDeprecationsMarkAndNeverHide(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1", smallSweep)
	deprecatedOn := func(want string) {
		t.Helper()
		if got := csvCells(s, "/api/v1/results.csv", "deprecated_on"); !slices.Equal(got, slices.Repeat([]string{want}, 4)) {
			t.Errorf("the results are deprecated on %q, want %q", got, want)
		}
	}
	s.Post("/api/v1/deprecations", `{"model": "DeepSeek-R1", "date": "2026-06-20", "reason": "Old", "successor": "DeepSeek-V4-Pro"}`).
		Want(http.StatusOK, `"model":"dsr1"`, `"successor":"dsv4"`)
	s.Post("/api/v1/deprecations", `{"model": "dsr1", "date": "2026-07-01", "reason": "Older"}`).Want(http.StatusOK)
	s.Get("/api/v1/deprecations").Want(http.StatusOK, `[{"model":"dsr1","workload":"","precision":"","date":"2026-07-01"`)
	deprecatedOn("2026-07-01")

	s.Do(http.MethodDelete, "/api/v1/deprecations?model=dsr1&workload=1k1k", nil).Want(http.StatusNotFound)
	s.Do(http.MethodDelete, "/api/v1/deprecations?model=DSR1", nil).Want(http.StatusNoContent)
	deprecatedOn("")
}

func TestTheCatalogGivesNewHardwareItsPower(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1", strings.ReplaceAll(smallSweep, "b200", "5090"))
	s.Post("/api/v1/catalog", `{"kind": "hardware", "key": "RTX 5090", "name": "RTX 5090", "kw": 0.8}`).Want(http.StatusOK, `"key":"rtx-5090"`)
	s.Post("/api/v1/aliases", `{"kind": "hardware", "alias": "5090", "key": "rtx-5090"}`).Want(http.StatusOK, `"aliases":["5090"]`)
	s.Get("/api/v1/catalog").Want(http.StatusOK, `"kw":0.8`)
	first := func() string {
		return csvCells(s, "/api/v1/results.csv", "hardware", "joules_per_total_token", "usd_per_m_total_tokens")[0]
	}
	if got := first(); got != "rtx-5090|4|" {
		t.Errorf("with the alias, the first result has %s", got)
	}
	s.Do(http.MethodDelete, "/api/v1/aliases?kind=hardware&alias=5090", nil).Want(http.StatusNoContent)
	if got := first(); got != "5090||" {
		t.Errorf("without the alias, the first result has %s", got)
	}
}

func TestPriceAndPowerFollowRenamedHardware(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1", smallSweep)
	for _, step := range []struct{ alias, key, want string }{
		{"b200", "zeta", "zeta|2.07|1.71"},
		{"zeta", "alpha", "alpha|2.07|1.71"},
		{"h100", "alpha", "alpha||"},
	} {
		s.Post("/api/v1/aliases", map[string]string{"kind": "hardware", "alias": step.alias, "key": step.key}).Want(http.StatusOK)
		if got := csvCells(s, "/api/v1/results.csv", "hardware", "usd_per_gpu_hour", "kw_per_gpu")[0]; got != step.want {
			t.Errorf("once %s means %s, the first result has %s, want %s", step.alias, step.key, got, step.want)
		}
	}
	s.Get("/api/v1/ranking?price.b200=2&price.alpha=2").Want(http.StatusOK)
	s.Get("/api/v1/ranking?price.b200=2&price.alpha=3").Want(http.StatusBadRequest, "also given the price")
}

func TestATokenWorksUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	var created struct{ ID, Token string }
	s.Post("/api/v1/tokens", `{"name": "nightly", "scope": "publish"}`).Want(http.StatusOK).Decode(&created)
	s.As(created.Token).Upload("run=1", smallSweep)
	if list := s.Get("/api/v1/tokens").Want(http.StatusOK, `"nightly"`); strings.Contains(string(list.Body), created.Token) {
		t.Error("the list shows a secret")
	}
	s.Do(http.MethodDelete, "/api/v1/tokens/"+created.ID, nil).Want(http.StatusNoContent)
	s.As(created.Token).Post("/api/v1/results", smallSweep).Want(http.StatusUnauthorized, "revoked")
	s.Do(http.MethodDelete, "/api/v1/tokens/"+created.ID, nil).Want(http.StatusNotFound)
}

func TestBadBodiesAreExplained(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	for _, c := range []struct{ path, body, want string }{
		{"deprecations", ``, "not a JSON object"},
		{"deprecations", `{"modle": "dsr1"}`, "is not a field here"},
		{"deprecations", `{"model": 7}`, "wrong type"},
		{"deprecations", `{"precision": "fp8"}`, "needs a scope"},
		{"deprecations", `{"model": "dsr1", "successor": "DeepSeek-R1"}`, "the deprecated model itself"},
		{"deprecations", `{"model": "a\u0000", "date": "June"}`, "model: must be one line of at most 200 characters; date: "},
		{"deprecations", `{"model": "dsr1", "date": "9999-12-31T23:59:59-05:00"}`, "is not a date"},
		{"deprecations", `{"model": "dsr1", "date": "0000-03-01"}`, "is not a date"},
		{"tokens", `{"scope": "root"}`, "name: is missing"},
		{"tokens", `{"name": "x", "scope": "root"}`, "read, candidate, publish, admin"},
		{"catalog", `{"kind": "hardware", "key": "x", "kw": 700}`, "kilowatts"},
		{"aliases", `{"kind": "gpu", "alias": "a", "key": "b"}`, "kind: "},
	} {
		s.Post("/api/v1/"+c.path, c.body).Want(http.StatusBadRequest, c.want)
	}
	s.Post("/api/v1/tokens", strings.Repeat(" ", 1<<20)).Want(http.StatusRequestEntityTooLarge, "64 KiB")
}
