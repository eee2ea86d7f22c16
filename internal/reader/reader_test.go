package reader

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
)

// All the rows of these tests are made up.

var testNow = time.Date(2026, 9, 1, 12, 0, 0, 0, time.UTC)

// setup is what a benchmark client's file lacks.
const setup = "hardware=h200&framework=vllm&precision=fp8&"

// read reads a body under the parameters of a query, among which skip_invalid may be.
func read(tb testing.TB, body, query string) (*Reading, error) {
	params, err := url.ParseQuery(query)
	if err != nil {
		tb.Fatal(err)
	}
	skip := params.Has("skip_invalid")
	params.Del("skip_invalid")
	return Read(tb.Context(), strings.NewReader(body), Options{Params: params, Now: testNow, SkipInvalid: skip})
}

func mustRead(tb testing.TB, body, query string) *Reading {
	tb.Helper()
	reading, err := read(tb, body, query)
	if err != nil {
		tb.Fatalf("reading %.200q: %v", body, err)
	}
	return reading
}

func mustRefuse(tb testing.TB, body, query string) *model.FileError {
	tb.Helper()
	_, err := read(tb, body, query)
	refusal, ok := errors.AsType[*model.FileError](err)
	if !ok {
		tb.Fatalf("reading %.200q: got %v, want a FileError", body, err)
	}
	return refusal
}

// object is a JSON row.
type object map[string]any

// with returns a copy of the row with more names and values. A nil value takes its name out.
func (o object) with(pairs ...any) object {
	changed := maps.Clone(o)
	for pair := range slices.Chunk(pairs, 2) {
		if changed[pair[0].(string)] = pair[1]; pair[1] == nil {
			delete(changed, pair[0].(string))
		}
	}
	return changed
}

func (o object) String() string {
	text, err := json.Marshal(map[string]any(o), json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return string(text)
}

func array(rows ...object) string {
	var texts []string
	for _, row := range rows {
		texts = append(texts, row.String())
	}
	return "[" + strings.Join(texts, ",\n") + "]"
}

func exportAs(tb testing.TB, format export.Format, upload *model.Upload) string {
	names := map[string]bool{}
	var rows []*export.Result
	for _, result := range upload.Results {
		for _, extra := range result.Extras {
			names[extra.Name] = true
		}
		rows = append(rows, &export.View{}.Rows([]*model.Result{result}, nil)[0])
	}
	var text bytes.Buffer
	if err := export.Results(slices.Sorted(maps.Keys(names))).WriteAll(&text, format, rows); err != nil {
		tb.Fatal(err)
	}
	return text.String()
}

// flatFields gives the results under the names of an export.
func flatFields(tb testing.TB, reading *Reading) []object {
	var rows []object
	if err := json.Unmarshal([]byte(exportAs(tb, export.JSON, reading.Upload)), &rows); err != nil {
		tb.Fatal(err)
	}
	return rows
}

func warningCodes(reading *Reading) string {
	var codes []string
	for _, warning := range reading.Warnings {
		codes = append(codes, warning.Code)
	}
	return strings.Join(codes, " ")
}

// readCase is a body of one result, with some of its fields and all the codes of its warnings.
type readCase struct {
	name, query string
	body        any
	want        object
	warnings    string
}

func runReadCases(t *testing.T, cases []readCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			reading := mustRead(t, fmt.Sprint(c.body), c.query)
			rows := flatFields(t, reading)
			if len(rows) != 1 {
				t.Fatalf("got %d results, want 1", len(rows))
			}
			checkFields(t, rows[0], c.want)
			if got := warningCodes(reading); got != c.warnings {
				t.Errorf("got warnings %v, want codes %q", reading.Warnings, c.warnings)
			}
			checkRoundTrip(t, reading.Upload)
		})
	}
}

func checkFields(t *testing.T, row, want object) {
	t.Helper()
	for name, value := range want {
		if n, isInt := value.(int); isInt {
			value = float64(n)
		}
		got, wantNumber := row[name], math.NaN()
		if number, ok := value.(float64); ok {
			wantNumber = number
		}
		if number, ok := got.(float64); got != value && (!ok || !(math.Abs(number-wantNumber) <= 1e-9*number)) {
			t.Errorf("%s is %v, want %v", name, got, value)
		}
	}
}

// refusalCase is a body that is refused, with a part of its first problem.
type refusalCase struct {
	name, query string
	body        any
	want        string
}

func runRefusalCases(t *testing.T, cases []refusalCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := mustRefuse(t, fmt.Sprint(c.body), c.query).Problems[0].String(); !strings.Contains(got, c.want) {
				t.Errorf("got %q, want it to hold %q", got, c.want)
			}
		})
	}
}

func diffResults(want, got *model.Upload) string {
	same := func(a, b *model.Result) bool {
		return *a.Run == *b.Run && a.Attempt == b.Attempt && a.Series == b.Series && a.Point == b.Point && a.Withdrawn == b.Withdrawn && a.CompareValues(b) == 0
	}
	if slices.EqualFunc(want.Results, got.Results, same) {
		return ""
	}
	return cmp.Diff(want.Results, got.Results, cmp.AllowUnexported(model.Metrics{}))
}

// checkRoundTrip holds that whatever was read can be exported and read again, to the bit.
func checkRoundTrip(tb testing.TB, upload *model.Upload) {
	tb.Helper()
	for _, format := range []export.Format{export.CSV, export.JSON} {
		if diff := diffResults(upload, mustRead(tb, exportAs(tb, format, upload), "").Upload); diff != "" {
			tb.Errorf("the %s export reads differently (-first +again):\n%s", format.Extension, diff)
		}
	}
}

func TestMalformedParametersAreNamed(t *testing.T) {
	for query, want := range map[string]string{
		"hw=h200":                   "parameter hw: is not a parameter of an upload: did you mean hardware?",
		"precison=fp8":              "did you mean precision?",
		"pattern=tp4":               "names no field",
		"pattern={tq}":              "{tq} is not a field",
		"pattern={tp":               "is not a field",
		"column=Speed":              "what it holds",
		"column=Speed=tpot":         "write tpot_median_ms, tpot_median_s",
		"column=A=tp&column=a=ep":   "assigned twice",
		"failed=true":               "parameter failed",
		"tp=0":                      "parameter tp",
		"tp=four":                   "parameter tp",
		"attempt=-1":                "parameter attempt",
		"date=soon":                 "parameter date",
		"status=retracted":          "write published or candidate",
		"mode=merge":                "write replace or append",
		"run=..":                    "parameter run",
		"run=a%0Ab":                 "control character",
		"run=1&run=2":               "given twice",
		"run_url=javascript:alert1": "parameter run_url",
		"run_url=https://u:p@a.b/c": "password",
		"flags=--a+'b":              "parameter flags",
		"env=NOVALUE":               "parameter env",
		"workload=8k1k&isl=512":     "parameter workload",

		"variant=" + strings.Repeat("é", 201): "limit of 200 characters",
	} {
		_, err := read(t, "[]", query)
		if invalid, ok := errors.AsType[*model.Error](err); !ok || invalid.Kind != model.Invalid || !strings.Contains(invalid.Message, want) {
			t.Errorf("%.40s: got %v, want an Invalid error with %q", query, err, want)
		}
	}
}

func TestEveryFieldHasAValue(t *testing.T) {
	if len(definitions) > len(values{}) {
		t.Errorf("there are %d fields, and room for %d", len(definitions), len(values{}))
	}
}

func TestParametersFillButNeverOverride(t *testing.T) {
	runReadCases(t, []readCase{
		{
			name: "fill", body: flatRow, query: "run=7&attempt=2&date=2026-06-02&mode=append&pr=12&variant=x&env=B=2&env=A=1+HF_TOKEN=abc&flags=C=3+serve+--x=1&branch=",
			want: object{
				"run": "7", "attempt": 2, "date": "2026-06-02T00:00:00Z", "mode": "append", "pr": "12", "variant": "x",
				"env": "A=1 B=2 C=3 HF_TOKEN=REDACTED", "flags": "serve --x=1",
			},
		},
		{name: "overruled", body: flatRow, query: "hardware=b200", want: object{"hardware": "h200"}, warnings: "parameter_overruled"},
		{name: "the same in other words", body: flatRow, query: "hardware=NVIDIA+H200&workload=1024x1024", want: object{"hardware": "h200"}},
		{name: "lengths overrule a workload", body: ciRow, query: "workload=8k1k", want: object{"workload": "1k1k"}, warnings: "parameter_overruled"},
		{name: "a workload overrules lengths", body: flatRow, query: "isl=8k&osl=1k", want: object{"workload": "1k1k"}, warnings: "parameter_overruled"},
		{name: "inferred model", body: ciRow.with("infmax_model_prefix", ""), query: "model=otter", want: object{"model": "otter", "checkpoint": "example/Badger-FP8"}},
		{name: "pools of an aggregated row", body: ciRow, query: "prefill_gpus=8", want: object{"layout": "TP4"}, warnings: "parameter_overruled"},
		{name: "attempt in the address", body: flatRow, query: "run=9&run_url=https://ci.example/runs/9/attempts/3", want: object{"attempt": 3, "run_url": "https://ci.example/runs/9"}},
		{
			name: "another run's attempt", body: flatRow.with("run", "old"), query: "run=new&attempt=2&commit=abc",
			want: object{"run": "old", "attempt": 1, "commit": nil}, warnings: "parameter_overruled",
		},
		{name: "today's day run", body: flatRow, want: object{"run": "2026-09-01", "date": nil, "status": nil, "mode": nil}},
		{name: "its own day run", body: flatRow.with("date", "2026-06-02T23:30:00-02:00"), want: object{"run": "2026-06-03"}},
		{name: "future", body: flatRow, query: "date=2062-06-02", want: object{"run": "2062-06-02"}, warnings: "future_date"},
	})
}

func TestRowsShareTheirRun(t *testing.T) {
	upload := mustRead(t, array(flatRow.with("date", "2026-06-03"), flatRow.with("date", "2026-06-02", "note", "n"), flatRow.with("run", "2")), "run=1").Upload
	if len(upload.Runs) != 2 || upload.Results[0].Run != upload.Runs[0] || upload.Results[1].Run != upload.Runs[0] {
		t.Fatalf("got runs %v, want two, of which the first is shared", upload.Runs)
	}
	if run := upload.Runs[0]; model.DayOf(run.Date) != "2026-06-02" || run.Note != "n" {
		t.Errorf("got %+v, want the earlier date and the note", run)
	}
}

func TestAllProblemsComeAtOnce(t *testing.T) {
	body := array(ciRow, ciRow.with("conc", -1), ciRow.with("median_ttft", "250ms", "tput_per_gpu", -5), ciRow.with("precision", nil), object{"what": 1})
	var got []string
	for _, problem := range mustRefuse(t, body, "filename=a.json").Problems {
		got = append(got, fmt.Sprint(problem.File, " ", problem.Row, " ", problem.Field))
	}
	if diff := cmp.Diff([]string{"a.json 2 conc", "a.json 3 median_ttft", "a.json 3 tput_per_gpu", "a.json 4 precision", "a.json 5 "}, got); diff != "" {
		t.Error(diff)
	}

	reading := mustRead(t, body, "skip_invalid")
	if len(reading.Upload.Results) != 1 || reading.Skipped != 4 || len(reading.Problems) != 5 {
		t.Errorf("got %d results, %d skipped and %d problems, want 1, 4 and 5", len(reading.Upload.Results), reading.Skipped, len(reading.Problems))
	}
}

func TestOneProblemNamesAllThatIsMissing(t *testing.T) {
	refusal := mustRefuse(t, array(vllmRow, vllmRow, vllmRow.with("total_input_tokens", 41234)), "")
	if diff := cmp.Diff([]string{"hardware", "framework", "precision", "gpus", "workload"}, refusal.Missing); diff != "" {
		t.Error(diff)
	}
	if want := "hardware, framework, precision, gpus and workload are missing from some or all of 3 rows"; refusal.Total != 1 || !strings.Contains(refusal.Error(), want) {
		t.Errorf("got %v, want one problem with %q", refusal, want)
	}
}

func TestManyRowsGiveFewMessages(t *testing.T) {
	reading := mustRead(t, strings.Repeat(flatRow.with("tpot_median_s", nil).String(), 300), "")
	if len(reading.Warnings) != 1 || !strings.HasSuffix(reading.Warnings[0].Message, "row 11 and 289 more)") {
		t.Errorf("got %v, want one warning for all rows", reading.Warnings)
	}
	var rows strings.Builder
	for i := range 4000 {
		rows.WriteString(flatRow.with("tp", fmt.Sprint("x", i)).String())
	}
	refusal := mustRefuse(t, rows.String(), "")
	if refusal.Total != 1 || !strings.HasSuffix(refusal.Error(), "(likewise row 2, row 3, row 4, row 5 and 3,995 more)") {
		t.Errorf("got %v, want one problem for all rows", refusal)
	}
	var kinds strings.Builder
	for i := range 150 {
		kinds.WriteString(flatRow.with(strings.Repeat("_", i)+"tp", "x").String())
	}
	if refusal := mustRefuse(t, kinds.String(), ""); len(refusal.Problems) != model.MaxProblems || refusal.Total != 150 {
		t.Errorf("got %d of %d problems, want 100 of 150", len(refusal.Problems), refusal.Total)
	}
}

func TestAnEmptyListIsAnUploadOfNothing(t *testing.T) {
	for _, body := range []string{"[]", " [\n]\n", `{"results": [], "next": null}`, "concurrency,total_tok_s_per_gpu\n"} {
		if reading := mustRead(t, body, ""); len(reading.Upload.Results) != 0 || warningCodes(reading) != "empty" {
			t.Errorf("%q: got %+v, want only a warning", body, reading)
		}
	}
}

func TestWhatIsNotResultsIsSaidToBeSo(t *testing.T) {
	row := flatRow.String()
	runRefusalCases(t, []refusalCase{
		{name: "empty", body: " \n", want: "the file is empty"},
		{name: "text", body: "hello, world\n", want: "no known format"},
		{name: "other JSON", body: `{"a": 1}`, want: "no known format"},
		{name: "numbers", body: `[1, 2]`, want: "no known format"},
		{name: "cut short", body: array(flatRow, flatRow)[:300], want: "row 2: the JSON ends too soon"},
		{name: "cut short, though skipping", query: "skip_invalid", body: array(flatRow, flatRow)[:300], want: "ends too soon"},
		{name: "trailing comma", body: "[" + row + ",]", want: "trailing commas"},
		{name: "after a log line", body: "Starting\n" + row, want: "take out any comment, log line"},
		{name: "all skipped", query: "skip_invalid", body: flatRow.with("tp", -1), want: "tp"},
		{name: "settings beside the rows", body: `{"results": [` + row + `], "variant": "x"}`, want: "variant is outside the list"},
		{name: "a plan", body: "key:\n  scenarios:\n    fixed-seq-len:\n    - isl: 1\n      search-space:\n", want: "POST /api/v1/plans"},
		{name: "availability", body: `[{"model": "m", "hardware": "h200", "spec_method": "none", "date": "2026-01-01"}]`, want: "/api/v1/benchmarks"},
		{name: "CI runs", body: `{"runs": [{"github_run_id": "1"}]}`, want: "list of CI runs"},
		{name: "a login page", body: "<!DOCTYPE html><p>Sign in", want: "is a web page"},
		{name: "old Excel", body: "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", want: "save it as XLSX"},
	})
}

func TestABrokenLineCanBeSkipped(t *testing.T) {
	row := flatRow.String()
	reading := mustRead(t, row+"\n"+row[:25]+"\n"+row+"\n"+row[:50], "skip_invalid")
	if len(reading.Upload.Results) != 2 || reading.Skipped != 2 || reading.Problems[0].Row != 2 || reading.Problems[1].Row != 4 {
		t.Errorf("got %d results and problems %v, want 2 and rows 2 and 4", len(reading.Upload.Results), reading.Problems)
	}
}

func TestErrorsOfTheBodyAreNotTheFiles(t *testing.T) {
	for _, start := range []string{"", array(flatRow)[:50], gzipped(array(flatRow))[:50], zipped("a.json", "[]")[:40], "concurrency,total_tok_s_per_gpu\n1"} {
		body := io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF))
		if _, err := Read(t.Context(), body, Options{}); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("after %q: got %v, want the body's error", start, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, strings.NewReader(array(flatRow)), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
