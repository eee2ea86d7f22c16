package server_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/demo"
	"paretoboard/server"
	"paretoboard/server/servertest"
	"paretoboard/store/storetest"
)

const theirAPI = "/inferencex/api/v1"

// oddResults has what InferenceX's shape has no room for.
const oddResults = `model,workload,hardware,framework,precision,variant,run,attempt,date,concurrency,request_rate,` +
	`gpus,tp,pp,dp,dp_attention,disagg,prefill_gpus,decode_gpus,prefill_tp,decode_tp,total_tok_s_per_gpu,output_tok_s_per_gpu,tpot_median_s
odd,sharegpt,b200,vllm,fp8,tuned,nightly-b,2,2026-06-01T09:00:00Z,,2.5,,4,2,2,,,,,,,100,40,0.01
odd,sharegpt,b200,vllm,fp8,tuned,nightly-a,1,2026-06-01T10:00:00Z,8,,8,1,,,true,,,,,,200,80,0.02
odd,1k1k,h200,vllm,fp8,,,1,2026-06-01,8,,16,,,,,,,,,,300,150,0.02
odd,1k1k,h100,vllm,fp8,,,1,2026-06-01,8,,24,,,,,true,,,,,300,150,0.02
odd,1k1k,h100,vllm,fp8,,,1,2026-06-01,16,,20,,,,,true,,,4,8,400,200,0.03
odd,1k1k,h100,vllm,fp8,,,1,2026-06-01,32,,,,,,,true,8,16,4,8,600,300,0.04
`

func TestInferenceXRepliesGiveAnotherServerTheSameCharts(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	for _, upload := range demo.Story().Uploads {
		if _, err := s.Store.Upload(t.Context(), storetest.Admin, upload, false); err != nil {
			t.Fatal(err)
		}
	}
	s.Upload("", oddResults)
	charted := func(s *servertest.Server, query string) (lines []string) {
		var reply struct {
			Series []struct {
				Model, Workload, Hardware, Framework, Precision, Spec, Variant, Run, Date string
				Disagg                                                                    bool
				Points                                                                    []struct {
					X, Y        float32 // rates that were converted twice may differ in their last digit
					Frontier    bool
					Layout, Run string
					Concurrency int
				}
			}
		}
		s.Get("/api/v1/frontiers?" + query).Want(http.StatusOK).Decode(&reply)
		for _, series := range reply.Series {
			lines = append(lines, fmt.Sprint(series))
		}
		return lines
	}

	for path, queries := range map[string][]string{
		"/benchmarks":         {"", "y=output_tok_s_per_gpu", "x=ttft_mean_s"},
		"/benchmarks/history": {"", "y=output_tok_s_per_gpu", "as_of=2026-06-01T09:30:00Z", "as_of=2026-10-07"},
	} {
		other := servertest.Start(t, server.Config{})
		other.Upload("", s.Get(theirAPI+path).Want(http.StatusOK).Body)
		for _, query := range queries {
			want := charted(s, query)
			if diff := cmp.Diff(want, charted(other, query)); diff != "" || len(want) == 0 {
				t.Errorf("frontiers?%s after %s (-want +got):\n%s", query, path, diff)
			}
		}
	}

	other := servertest.Start(t, server.Config{})
	for route, export := range map[string]string{"/evaluations": "/api/v1/accuracy.csv", "/reliability": "/api/v1/job-counts.csv"} {
		other.Upload("", s.Get(theirAPI+route).Want(http.StatusOK).Body)
		if diff := cmp.Diff(s.Get(export).CSV(), other.Get(export).CSV()); diff != "" {
			t.Errorf("%s after %s (-want +got):\n%.2000s", export, route, diff)
		}
	}
}

func TestInferenceXRoutes(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=7&date=2026-06-01&attempt=2&run_url=https://github.com/o/r/actions/runs/7", resultBeside("b200", 100))
	s.Upload("run=8&date=2026-06-02", resultBeside("b200", 200))
	s.Upload("run=9&date=2026-06-02&status=candidate", resultBeside("b200", 300))
	s.Upload("date=2026-06-03", `{"model":"glm5","workload":"8k1k","hardware":"gb200","framework":"dynamo-trt","precision":"fp4",
		"prefill_gpus":4,"decode_gpus":12,"concurrency":4,"output_tok_s_per_gpu":30,"input_tok_s_per_gpu":240,"tpot_p99_s":0.04}`)

	anyone := s.As("").With("Origin", "https://notebook.example.com")
	for path, want := range map[string][]float64{
		"/benchmarks?model=DeepSeek-R1-0528":                           {200},
		"/benchmarks?model=DeepSeek-R1-0528&date=2026-06-01":           {100},
		"/benchmarks?model=dsr1&date=2026-06-03&exact=true":            nil,
		"/benchmarks?date=2026-06-02&exact=true":                       {200},
		"/benchmarks?runId=7&exactRun=true":                            {100},
		"/benchmarks?runId=9&exactRun=true":                            nil,
		"/benchmarks?runId=2026-06-03":                                 {270, 200},
		"/benchmarks?runId=404":                                        nil,
		"/benchmarks?powerValid=strictV2":                              nil,
		"/benchmarks?model=unheard":                                    nil,
		"/benchmarks/history?model=DeepSeek-R1-0528&isl=1024&osl=1024": {100, 200},
		"/benchmarks/history?model=DeepSeek-R1-0528&isl=8192&osl=1024": nil,
	} {
		var rows []struct{ Metrics map[string]float64 }
		reply := anyone.Get(theirAPI + path).Want(http.StatusOK)
		reply.Decode(&rows)
		var got []float64
		for _, row := range rows {
			got = append(got, row.Metrics["tput_per_gpu"])
		}
		if !cmp.Equal(got, want) || reply.Header.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("%s gives %v with headers %v, want %v for any origin", path, got, reply.Header, want)
		}
	}
	s.Get(theirAPI+"/benchmarks?model=GLM-5").Want(http.StatusOK, `"output_tput_per_gpu":40,`, `"input_tput_per_gpu":960,`, `"p99_intvty":25,`)
	s.Get(theirAPI+"/benchmarks?date=2026-06-01").Want(http.StatusOK, `"run_url":"https://github.com/o/r/actions/runs/7/attempts/2"}`)

	s.Upload("run=10&date=2026-06-04", `{"model":"glm5.1","benchmark_type":"agentic_traces","hardware":"b200","framework":"vllm","precision":"fp4",
		"prefill_tp":4,"conc":4,"metrics":{"tput_per_gpu":500,"p90_tpot":0.01,"p90_full_response_itl":0.02}}`)
	agentic := s.Get(theirAPI+"/benchmarks/history?model=GLM-5&benchmarkType=agentic_traces").
		Want(http.StatusOK, `"p90_intvty":50,`, `"p90_tpot":0.01,`, `"offload_mode":"off"`, `{"id":`)
	if receipt := s.Upload("dry_run=true", agentic.Body); receipt.Added != 0 || receipt.Unchanged != 1 {
		t.Errorf("the agentic history would add %d rows to its own server, and has %d", receipt.Added, receipt.Unchanged)
	}

	var info struct {
		Runs []struct {
			ID string `json:"github_run_id"`
		}
		Configs    []struct{ Hardware string }
		RunConfigs []struct {
			ID string `json:"github_run_id"`
		}
	}
	s.Get(theirAPI + "/workflow-info?date=2026-06-02").Want(http.StatusOK).Decode(&info)
	if got := fmt.Sprint(info); got != "{[{8}] [{b200}] [{8}]}" {
		t.Errorf("workflow-info = %s, want run 8 on b200 alone", got)
	}
	for path, want := range map[string]string{
		"/benchmarks?date=June": "is not a date", "/benchmarks?modle=dsr1": "is not a parameter", "/benchmarks/history?isl=1024": "go together",
		"/workflow-info": "date", "/benchmarks?exactRun=true": "needs runId", "/benchmarks/history?benchmarkType=chat": "agentic_traces",
	} {
		s.Get(theirAPI+path).Want(http.StatusBadRequest, want)
	}
}
