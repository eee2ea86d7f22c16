package reader

import (
	"errors"
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
)

// checkAnyBody holds what the store relies on, for any body: it is refused with problems, or its results are sound and
// survive an export.
func checkAnyBody(t *testing.T, body, query string) {
	reading, err := read(t, body, query)
	if refusal, ok := errors.AsType[*model.FileError](err); ok {
		if len(refusal.Problems) == 0 || !isCleanText(refusal.Error()) {
			t.Fatalf("got the refusal %q", refusal)
		}
		return
	}
	if _, invalid := errors.AsType[*model.Error](err); invalid {
		return
	} else if err != nil {
		t.Fatal(err)
	}

	for _, result := range reading.Upload.Results {
		if result.Attempt < 1 || result.Layout.GPUs < 1 || result.Layout.GPUs > math.MaxInt32 || !slices.Contains(reading.Upload.Runs, result.Run) {
			t.Errorf("got the result %+v", result)
		}
		for slot := range model.Slots {
			if value, _ := result.Metrics.Slot(slot); !(value >= 0) || math.IsInf(value, 0) {
				t.Errorf("the metric in slot %d is %v", slot, value)
			}
		}
	}
	for _, eval := range reading.Upload.Evals {
		if score := eval.Score; !(0 <= score.Value && score.Value <= 1 && score.SE >= 0) || eval.Attempt < 1 || !slices.Contains(reading.Upload.Runs, eval.Run) {
			t.Errorf("got the eval %+v", eval)
		}
	}
	for _, count := range slices.Concat(reading.Upload.JobCounts...) {
		if count.Succeeded < 0 || count.Succeeded > count.Total || !isCleanText(count.Hardware) {
			t.Errorf("got the job count %+v", count)
		}
	}
	for _, entry := range slices.Concat(reading.Upload.Changelog.Own, reading.Upload.Changelog.Shared) {
		if len(entry.Description) == 0 || !isCleanText(strings.Join(slices.Concat(entry.ConfigKeys, entry.Description), entry.PullRequest+" ")) {
			t.Errorf("got the changelog entry %+v", entry)
		}
	}
	if text := exportAs(t, export.CSV, reading.Upload); !isCleanText(text) {
		t.Errorf("got the text %q", text)
	}
	if len(reading.Upload.Results) > 0 {
		checkRoundTrip(t, reading.Upload)
	}
}

func isCleanText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

func fuzzBodies(f *testing.F, query string, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) { checkAnyBody(t, body, query) })
}

func FuzzFlat(f *testing.F) {
	fuzzBodies(f, "skip_invalid", flatRow.String()+"\n{\"a\":NaN,\n"+flatRow.String(), `{"results":`+array(flatRow)+"}",
		flatRow.with("tp", nil, "layout", "1P×TP2 + 2D×TP1 DPA (2 GPUs)", "run_url", "https://a.b/runs/1/attempts/2").String(),
		flatRow.with("flags", "A=1 serve --api-key x", "env", object{"B": "c d"}, "date", "2 Jun 2026 3:04 PM", "x", 1).String())
}

func FuzzTable(f *testing.F) {
	fuzzBodies(f, "skip_invalid", cleanTable, edit(cleanTable, ",", ";", ".", ",", "2026-06-17", "17/06/2026"), dashboardTable)
}

func FuzzInferenceX(f *testing.F) {
	fuzzBodies(f, "filename=1k1k.json", ciRow.String(), ciRow2025.String(), multiNodeRow.String(), apiRow.String(), agenticRow.String(), nestedRow.String(),
		array(apiRow.with("curve_workflow_run_id", 1, "run_started_at", "2026-06-02 03:04:05+00"), apiRow.with("curve_workflow_run_id", 1, "run_url", nil)))
}

func FuzzClients(f *testing.F) {
	fuzzBodies(f, setup+"gpus=4", appended(vllmRow, `"run_number":0,"max-num-seqs":4`), sglangRow.String(), aiperfRow.String(), report(guideLLMRow).String())
}

func FuzzEvalsAndChangelogs(f *testing.F) {
	fuzzBodies(f, "run=7&pr=12",
		"model,hardware,framework,precision,task,score,questions,date\nbadger,b200,trt,fp4,gsm8k,0.5,100,2026-06-02\n",
		`{"hw":"b200","model":"badger","framework":"trt","precision":"fp4","task":"gsm8k","is_multinode":true,"prefill_tp":4,"decode_tp":8,`+
			`"decode_num_workers":1,"metrics":{"em_strict":0.5,"em_strict_se":0.1,"em_flexible":1}}`,
		`[{"hardware":"b200","date":"2026-06-02","n_success":3,"total":4}]`,
		`{"head_ref":"a","entries":[{"config-keys":["badger-*"],"description":["Swap a flag"],"pr-link":"https://a.b/pull/12"}]}`,
		"- config-keys: [badger-*]\n  description:\n    - &line Swap a flag\n  pr-link: https://a.b/pull/12\n")
}

func FuzzContainers(f *testing.F) {
	row := flatRow.String()
	fuzzBodies(f, "", gzipped(row), zipped("a.json", row, "b.log", "x"), tarred("a.json", row), form("a.json", row))
}

func FuzzSheet(f *testing.F) {
	f.Add(`<s><row r="2"><c r="B2" t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="inlineStr"><is><t>date</t></is></c></row>` +
		`<row><c r="B3"><v>8</v></c><c><f>1+1</f><v>4.0E2</v></c><c><v>46175.5</v></c></row><mergeCell ref="B3:B4"/></s>`)
	f.Fuzz(func(t *testing.T, sheet string) { checkAnyBody(t, sheetOf(sheet), setup+"model=m&workload=1k1k&tp=4") })
}

func FuzzMarkdown(f *testing.F) {
	fuzzBodies(f, setup+"model=m&workload=chat&tp=4&column=Speed=output_tok_s", readme, "Users | Speed | GPU\n-|-|-\n8 | **1,5** | 2xH100\n")
}

func FuzzPattern(f *testing.F) {
	f.Add("{hardware}/*_tp{tp}", "h200/a_tp4.json")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		checkAnyBody(t, flatRow.with("tp", nil).String(), url.Values{"pattern": {pattern}, "filename": {name}}.Encode())
	})
}
