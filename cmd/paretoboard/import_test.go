package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"paretoboard/server"
)

// deployment serves made-up replies of InferenceX's API, by path and query, and refuses all else as that does.
func deployment(t *testing.T, replies map[string]string) string {
	t.Helper()
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("%s was sent a token", r.URL)
		}
		reply, known := replies[r.URL.RequestURI()]
		if !known {
			http.Error(w, `{"error":"Unknown model"}`, http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(reply))
	}))
	t.Cleanup(s.Close)
	return s.URL
}

func TestImportInferenceX(t *testing.T) {
	const fixed, agentic = `"isl":1024,"osl":1024`, `"isl":null,"osl":null,"benchmark_type":"agentic_traces"`
	row := func(model, workload string, run int) string {
		return fmt.Sprintf(`{"model":%q,%s,"hardware":"b200","framework":"vllm","precision":"fp8","disagg":false,"prefill_tp":4,"conc":8,"date":"2026-03-0%d",`+
			`"run_url":"https://ci.example/runs/%[3]d","metrics":{"tput_per_gpu":400,"median_tpot":0.01,"p90_tpot":0.02}}`, model, workload, run)
	}
	list := func(rows ...string) string { return "[" + strings.Join(rows, ",") + "]" }
	replies := map[string]string{
		"/api/v1/availability": list(`{"model":"glm5",`+fixed+`}`, `{"model":"glm5.1",`+agentic+`}`, `{"model":"badger2",`+fixed+`}`),
		"/api/openapi.json":    `{"paths":{"/api/v1/benchmarks":{"get":{"parameters":[{"name":"model","schema":{"enum":["GLM-5","Badger II"]}}]}}}}`,

		"/api/v1/benchmarks/history?isl=1024&model=GLM-5&osl=1024":            list(row("glm5", fixed, 1), row("glm5", fixed, 2), row("glm5", `"isl":"long"`, 2)),
		"/api/v1/benchmarks/history?benchmarkType=agentic_traces&model=GLM-5": list(row("glm5.1", agentic, 3)),
		"/api/v1/benchmarks?model=GLM-5":                                      list(row("glm5", fixed, 2)),
		"/api/v1/benchmarks/history?isl=1024&model=Badger+II&osl=1024":        list(row("badger2", fixed, 4)),
		"/api/v1/benchmarks?model=Badger+II":                                  list(),

		"/api/v1/evaluations": list(),
		"/api/v1/reliability": list(`{"hardware":"b200","date":"2026-03-01","n_success":3,"total":4}`),
	}
	serveForCommands(t, server.Config{})
	line := "import inferencex --from " + deployment(t, replies)

	command(t, line+" --dry-run --model glm5.1").want(0, "[3/3] GLM-5, latest", "nothing stored: 4 rows to add")
	command(t, line).want(0, "[1/7] Badger II, history of 1k1k, upload 1: 1 row new", "Skipped: ", "Imported: 5 rows added, 1 unchanged, 1 invalid row skipped.")
	command(t, line+"/api/v1").want(0, "Imported: 0 rows added, 6 unchanged")
	command(t, line+" --model Kimi-K3 --retries 0").want(exitBadData, "not copied: the deployment refused")

	delete(replies, "/api/openapi.json")
	command(t, line).want(exitBadData, "No results came for badger2", "0 rows added, 5 unchanged")
	command(t, "import inferencex").want(exitUsage, "--from")
	command(t, "import inferencex --retries 0 --from "+nowhere).want(exitUnavailable, "--from is its address")
}
