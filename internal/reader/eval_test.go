package reader_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/reader"
)

func readQuality(t *testing.T, body string) (*reader.Reading, error) {
	t.Helper()
	return reader.Read(t.Context(), strings.NewReader(body), reader.Options{Now: time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)})
}

func TestEvalShapes(t *testing.T) {
	const (
		api = `{"hardware":"b200","framework":"sglang","model":"dsr1","precision":"fp4","spec_method":"none","disagg":true,"task":"gsm8k",
			"date":"2026-06-14","timestamp":"2026-06-14T04:00:00Z","run_url":"https://github.com/o/r/actions/runs/12","conc":64,
			"metrics":{"n_eff":100,"em_strict":0.5,"em_strict_se":0.25,"em_flexible":0.75},
			"prefill_tp":8,"prefill_ep":8,"prefill_num_workers":1,"num_prefill_gpu":64,"decode_ep":8,"decode_num_workers":1,"num_decode_gpu":64,`
		ci = `{"model":"nvidia/DeepSeek-R1-0528-FP4","hw":"B200","framework":"trt","precision":"fp4","task":"GSM8K","source":"a/b.json",`
	)
	for name, test := range map[string]struct{ body, want string }{
		"one node, whatever the flag": {api + `"decode_tp":8,"is_multinode":false}`, "12 2026-06-14T04 dsr1 none false TP8 EP8 64 {0.5 0.25}"},
		"several nodes":               {api + `"decode_tp":8,"is_multinode":true}`, "12 2026-06-14T04 dsr1 none true 1P×TP8 EP8 + 1D×TP8 EP8 64 {0.5 0.25}"},
		"one node with unlike pools":  {api + `"decode_tp":16,"is_multinode":false}`, "12 2026-06-14T04 dsr1 none true 1P×TP8 EP8 + 1D×TP16 EP8 64 {0.5 0.25}"},
		"early CI": {
			ci + `"isl":0,"osl":0,"tp":4,"ep":1,"conc":0,"dp_attention":"false","em_strict":0.5,"em_strict_se":null,"n_eff":5}`,
			"2026-07-01 0001-01-01T00 nvidia/DeepSeek-R1-0528-FP4 none false TP4 0 {0.5 0.25}",
		},
		"later CI": {
			ci + `"model_prefix":"dsr1","spec_decoding":"mtp","is_multinode":false,"tp":4,"prefill_tp":4,"decode_tp":4,"prefill_num_workers":1,
				"decode_num_workers":1,"conc":8,"em_strict":null,"score":0.5,"score_se":0.125,"score_name":"accuracy"}`,
			"2026-07-01 0001-01-01T00 dsr1 mtp false TP4 8 {0.5 0.125}",
		},
		"CI on several nodes": {
			ci + `"model_prefix":"dsr1","spec_decoding":"unknown","is_multinode":true,"tp":4,"dp_attention":"prefill=false,decode=true","prefill_tp":4,
				"decode_tp":8,"decode_dp_attention":"true","prefill_num_workers":2,"decode_num_workers":1,"conc":8,"score":0}`,
			"2026-07-01 0001-01-01T00 dsr1 none true 2P×TP4 + 1D×TP8 DPA 8 {0 0}",
		},
		"by hand": {
			"model,hardware,framework,precision,task,score,date\ndsr1,b200,trt,fp4,gsm8k,0.5,2026-06-02\n", "2026-06-02 2026-06-02T00 dsr1 none false  0 {0.5 0}",
		},
	} {
		reading, err := readQuality(t, test.body)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		e := reading.Upload.Evals[0]
		got := fmt.Sprintln(e.Run.ID, e.Date.Format("2006-01-02T15"), e.Series.Model, e.Series.Spec, e.Series.Disagg, e.Layout, e.Concurrency, e.Score)
		if got != test.want+"\n" || e.Task != "gsm8k" || !e.Run.Date.IsZero() || e.Run.Mode != "" {
			t.Errorf("%s: read %q on %s in %+v, want %q in a run with no date", name, got, e.Task, e.Run, test.want)
		}
	}
}

func TestFaultyEvalsAndJobCounts(t *testing.T) {
	const eval = `{"model":"dsr1","hardware":"b200","framework":"trt","precision":"fp4",`
	for body, want := range map[string]string{
		eval + `"task":"gsm8k","score":95.7}`:                              "not a percentage",
		eval + `"task":"gsm8k","score":-1}`:                                "negative",
		eval + `"task":"gsm8k","score":NaN}`:                               "score: is missing",
		eval + `"task":"gsm8k","score":0.5,"run":"24.868.421.037"}`:        "split into thousands",
		eval + `"task":"","score":0.5}`:                                    "task: is missing",
		`{"task":"gsm8k","score":0.5}`:                                     "model, hardware, framework and precision are missing",
		`{"hardware":"b200","n_success":1,"total":2}`:                      "date is missing",
		`{"hardware":"b200","date":"2026-06-01","n_success":3,"total":2}`:  "more than the total",
		`{"hardware":"b200","date":"2026-06-01","n_success":0,"total":""}`: "total: is missing",
	} {
		if _, err := readQuality(t, body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", body, err, want)
		}
	}
}

func TestJobCountsAreKeptByFile(t *testing.T) {
	const row = `{"hardware":"b200","date":"2026-06-01","n_success":1,"total":2}` + "\n"
	part := func(name, rows string) string {
		return "--cut\r\nContent-Disposition: form-data; name=\"file\"; filename=\"" + name + "\"\r\n\r\n" + rows + "\r\n"
	}
	body := part("jobs.json", row+row) + part("jobs.json", row) + "--cut--\r\n"
	reading, err := reader.Read(t.Context(), strings.NewReader(body), reader.Options{ContentType: "multipart/form-data; boundary=cut"})
	if err != nil {
		t.Fatal(err)
	}
	count := model.JobCount{Hardware: "b200", Date: model.Day("2026-06-01").Start(), Succeeded: 1, Total: 2}
	if got, want := fmt.Sprint(reading.Upload.JobCounts), fmt.Sprint([][]model.JobCount{{count, count}, {count}}); got != want {
		t.Errorf("job counts = %s, want %s", got, want)
	}
}
