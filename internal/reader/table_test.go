package reader

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// tableSetup leaves a table to give its load and its metrics.
const tableSetup = setup + "model=m&workload=chat&tp=4&"

// listed gives some fields of each result, as "a b, a b".
func listed(t *testing.T, reading *Reading, names ...string) string {
	var rows []string
	for _, row := range flatFields(t, reading) {
		var values []string
		for _, name := range names {
			values = append(values, fmt.Sprint(row[name]))
		}
		rows = append(rows, strings.Join(values, " "))
	}
	return strings.Join(rows, ", ")
}

func TestTitles(t *testing.T) {
	for want, titles := range map[string][]string{
		"total_tok_s":          {"total_tok_s", "Total token throughput (tok/s)", "Total Token Tput (tok/s)", "total_throughput_tps", "Total tokens/sec"},
		"output_tok_s":         {"output_throughput_tok_per_s", "Output tok/s", "output_throughput", "Output TPS", "Throughput (output tokens/s)", "Avg output tokens per second"},
		"input_tok_s":          {"input_tok_s", "Prompt throughput (tokens/s)"},
		"total_tok_s_per_gpu":  {"Total tok/s per GPU", "Total throughput (tok/s/GPU)", "Total throughput per GPU (tok/s)"},
		"output_tok_s_per_gpu": {"Output tok/s/chip"},
		"interactivity_median": {"Median tok/s/user", "p50 output tokens per second per user"},
		"ttft_p99_ms":          {"Time to first token, p99 [ms]", "ttft_ms.p99", "P99 TTFT latency in msec"},
		"tpot_mean_ms":         {"Avg TPOT (ms/token)", "Average time per output token (ms)"},
		"itl_p999_us":          {"Inter-token latency p99.9 (µs)"},
		"e2e_median_s":         {"latency p50 (s)", "Median end-to-end latency (sec)"},
		"gpus":                 {"# GPUs", "Number of GPUs"},
		"framework":            {"Engine"},
		"isl":                  {"Input length", "Prompt length"},
		"concurrency":          {"Concurrent users", "# of max concurrency."},

		"total_tok_s? output_tok_s? total_tok_s_per_gpu? output_tok_s_per_gpu? interactivity_median?": {"Throughput (tok/s)", "Tokens/s", "TPS"},
		"total_tok_s? output_tok_s? total_tok_s_per_gpu? output_tok_s_per_gpu?":                       {"Total TPS"},
		"total_tok_s_per_gpu? output_tok_s_per_gpu?":                                                  {"tok/s/GPU"},
		"output_tok_s? output_tok_s_per_gpu? interactivity_median?":                                   {"Decode tok/s"},
		"tpot_median_ms? tpot_mean_ms?":                                                               {"TPOT (ms)"},
		"ttft_p99_ms? ttft_p99_s?":                                                                    {"TTFT p99"},
		"request_rate?":                                                                               {"QPS"},

		"": {
			"Peak output token throughput (tok/s)", "max_output_tokens_per_s", "Request throughput (req/s)", "Total tokens", "Total time (s)",
			"Output tok/s vs baseline", "p99 output tok/s", "p99 tok/s/user", "Max TPOT ms", "TTFT SLO %", "Output tok/s %", "Output tokens/min",
			"GPU latency p50 ms", "total_input_tokens", "TTFT p50/p99 (ms)",
		},
	} {
		for _, title := range titles {
			c, meanings := meaningOf(record.Fold(title))
			got := c.name()
			if len(meanings) > 0 {
				got = strings.Join(meanings, "? ") + "?"
			}
			if got != want {
				t.Errorf("%q is read as %q, want %q", title, got, want)
			}
		}
	}
}

func TestTablesWithEverydayTitles(t *testing.T) {
	const sheet = "Model name,GPU,# GPUs,Engine,Quantization,Dataset,Input length,Output length,Users,Output tok/s,Total tok/s,Median TPOT (ms),Status\n" +
		"badger,B200,4,vllm,fp8,random,1024,1024,8,800,1600,10,OK\n"
	table := func(titles, cells string) string {
		return "concurrency,tpot_median_s," + titles + "\n8,0.01," + cells + "\n"
	}
	runReadCases(t, []readCase{
		{
			name: "all of them", body: sheet,
			want: object{"hardware": "B200", "gpus": 4, "workload": "1k1k", "total_tok_s_per_gpu": 400, "input_tok_s_per_gpu": 200, "tpot_median_s": 0.01},
		},
		{name: "a GPU column beats the parameter", body: sheet, query: "hardware=h200", want: object{"hardware": "B200"}, warnings: "parameter_overruled"},
		{name: "a dataset", body: table("total_tok_s,Dataset", "1600,sonnet"), query: tableSetup, want: object{"workload": "sonnet"}, warnings: "parameter_overruled"},
		{name: "a failure", body: edit(sheet, "800,1600,10,OK", ",,,OOM"), want: object{"failed": true}, warnings: "failed_result"},
		{name: "input and output", body: table("input_tok_s,output_tok_s", "1200,400"), query: tableSetup, want: object{"total_tok_s_per_gpu": 400}},
		{name: "our name wins", body: table("total_tok_s_per_gpu,total_tok_s", "400,9"), query: tableSetup, want: object{"total_tok_s_per_gpu": 400, "total_tok_s": 9}},
		{name: "a count for a GPU", body: table("total_tok_s,GPU", "1600,4"), query: tableSetup, want: object{"hardware": "h200"}, warnings: "unknown_field"},
		{name: "a count with the GPU", body: table("total_tok_s,GPU", "1600,8xH200"), query: setup + "model=m&workload=chat", want: object{"hardware": "H200", "gpus": 8}},
		{name: "that of the machine", body: table("total_tok_s,GPU", "1600,H200 x 8"), query: tableSetup, want: object{"gpus": 4}, warnings: "gpus_assumed"},
		{name: "notes below", body: table("total_tok_s", "1600") + "\nAll runs are warm.\n", query: tableSetup, want: object{"total_tok_s_per_gpu": 400}},
		{name: "a row of totals", body: sheet + "Total,,4,,,,1024,1024,8,800,1600,10,\n", want: object{"model": "badger"}},
		{name: "seconds as ms", body: "concurrency,total_tok_s,tpot_median_ms\n8,1600,0.01", query: tableSetup, warnings: "looks_like_seconds"},
		{name: "slow, as the throughput confirms", body: flatRow.with("tpot_median_s", 2.5, "total_tok_s_per_gpu", 1.6)},
		{
			name: "the template", body: Template + "2026-06-02,badger,h200,vllm,fp8,1024,1024,4,,8,1600,800,200,300,10,12\n",
			want: object{"total_tok_s_per_gpu": 400, "tpot_p99_s": 0.012},
		},
	})
	runRefusalCases(t, []refusalCase{
		{name: "a heading between rows", body: table("total_tok_s", "1600") + "Now on B200\n8,0.01,3200\n", query: tableSetup, want: "row 2"},
		{name: "two totals", body: table("total_tok_s,Total throughput", "1600,1700"), query: tableSetup, want: "keep one of them"},
		{name: "failed requests", body: table("total_tok_s,failed", "1600,3"), query: tableSetup, want: "name it requests_failed"},
		{name: "no title known", body: "Nutzer;Tempo;Dauer\n8;1;2\n", query: "filename=a.csv", want: "--column"},
	})
}

func TestAssignedColumns(t *testing.T) {
	const table = "Load;Speed;TPOT (ms);run\n8;1.600;10,5;3\n"
	refusal := mustRefuse(t, zipped("a.csv", edit(table, "Load", "Users", "Speed", "tok/s")), tableSetup)
	if got := refusal.Columns[2]; !cmp.Equal(got, model.Column{Title: "TPOT (ms)", Example: "10,5", Meanings: []string{"tpot_median_ms", "tpot_mean_ms"}}) {
		t.Errorf("got the column %+v", got)
	}
	if got := mustRefuse(t, zipped("a.csv", table), tableSetup).Columns; len(got) != 4 {
		t.Errorf("got the columns %+v of a table that isn't recognised, want all", got)
	}
	assigned := tableSetup + url.Values{"column": {"load=concurrency\nSpeed=total_tok_s", "TPOT (ms)=tpot_median_ms", "run=ignore"}}.Encode()
	want := object{"concurrency": 8, "total_tok_s_per_gpu": 400, "tpot_median_s": 0.0105, "run": "2026-09-01"}
	runReadCases(t, []readCase{
		{name: "in a table", body: table, query: assigned, want: want},
		{name: "in JSON", body: object{"Load": 8, "Speed": 1600, "TPOT (ms)": 10.5, "run": 3}, query: assigned, want: want},
		{name: "a title that isn't there", body: table, query: assigned + "&column=Sped=tp", warnings: "column_not_found"},
	})
	for _, group := range AssignableNames() {
		for _, name := range group.Names {
			if c, _ := meaningOf(name); c.name() != name {
				t.Errorf("%s is offered, but read as %q", name, c.name())
			}
		}
	}
}

func TestMergedCells(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	for i, row := range [][]any{
		{"Our results of June"},
		{"GPU", "TP", "Users", "Total tok/s", "TPOT (ms)"},
		{nil, nil, nil, nil, "p50", "p99"},
		{"h200", 4, 8, 1600, 10, 11},
		{nil, nil, 16, 2400, 12, 13},
		{"b200", nil, 8, 3200, 5},
		{nil, nil, 16, 4800, 6, 7},
		{"All runs are warm."},
	} {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	for merged := range strings.FieldsSeq("A1:F1 A2:A3 B2:B3 C2:C3 D2:D3 E2:F2 A4:A5 A6:A7 B4:B7 E6:F6 A8:F8") {
		if err := book.MergeCell("Sheet1", merged[:2], merged[3:]); err != nil {
			t.Fatal(err)
		}
	}
	var file bytes.Buffer
	if err := book.Write(&file); err != nil {
		t.Fatal(err)
	}
	got := listed(t, mustRead(t, file.String(), setup+"model=m&workload=chat"), "hardware", "total_tok_s_per_gpu", "tpot_p99_s")
	if want := "h200 400 0.011, h200 600 0.013, b200 800 0.005, b200 1200 0.007"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	const saved = "GPU,Users,total_tok_s,tpot_median_s\nb200,8,3200,0.005\n,16,4800,0.006\n"
	if got := warningCodes(mustRead(t, saved, tableSetup)); !strings.Contains(got, "blank_cell") {
		t.Errorf("got the warnings %q for a blank that the parameter fills", got)
	}
	runRefusalCases(t, []refusalCase{{name: "saved as CSV", body: saved, query: edit(tableSetup, "hardware=h200", ""), want: "row 2: GPU: is blank"}})
}

const readme = "# Results\n\n| Model | GPU | TP |\n|---|---|---|\n| other | a100 | 1 |\n\n" +
	"| Users | Total tok/s | Median TPOT (ms) |\n|--:|--:|--:|\n| 8 | **1,600.0** | 10 |\n\nRun `a | b`, then:\n\n" +
	"Total tok/s | Users | Median TPOT (ms)\n--- | --- | ---\n2400 | 16 | 12\nThe second is the best.\n\n| Tool | Version |\n|-|-|\n| x | 1 |\n"

func TestEveryTableOfResultsInADocumentIsRead(t *testing.T) {
	if got := listed(t, mustRead(t, readme, tableSetup), "concurrency", "total_tok_s_per_gpu"); got != "8 400, 16 600" {
		t.Errorf("got %s", got)
	}
	runRefusalCases(t, []refusalCase{{name: "a short row", body: edit(readme, "16 | 12", "16"), query: tableSetup, want: "row 2: has only 2 of the header's 3 cells"}})
}

func TestSideTables(t *testing.T) {
	const summary, unclear = "conc,total_throughput,p50_tpot_ms\n8,2000,10\n", "conc,tok/s,TTFT\n8,1,2\n"
	for name, c := range map[string]struct {
		files         []string
		want, ignored string
	}{
		"beside a client's file": {[]string{"README.md", readme, "summary.csv", summary, "x.json", vllmRow.String(), "y.csv", unclear}, "400", "README.md summary.csv y.csv"},
		"beside a table":         {[]string{"README.md", readme, "a.csv", summary, "b.csv", edit(summary, "2000", "3000")}, "500, 750", "README.md"},
		"alone":                  {[]string{"README.md", readme, "log.txt", "x"}, "400, 600", "log.txt"},
		"beside evals":           {[]string{"a.csv", "task,score,questions\ngsm8k,0.5,100\n", "README.md", "| conc | tok/s | TTFT |\n|-|-|-|\n|1|2|3|"}, "", "README.md"},
		"in our own names":       {[]string{"a.json", flatRow.with("total_tok_s_per_gpu", 300).String(), "x.json", vllmRow.String()}, "300, 400", ""},
	} {
		t.Run(name, func(t *testing.T) {
			reading := mustRead(t, zipped(c.files...), tableSetup)
			got, ignored := listed(t, reading, "total_tok_s_per_gpu"), strings.Join(reading.Ignored, " ")
			if got != c.want || ignored != c.ignored || strings.Contains(warningCodes(reading), "side_table") != strings.Contains(ignored, "README") {
				t.Errorf("got %s, less %q, with %v", got, ignored, reading.Warnings)
			}
		})
	}
}

func TestAFailedBenchmarkLeavesItsFolderWhole(t *testing.T) {
	failed := vllmRow.with("completed", 0, "total_input_tokens", 0, "total_output_tokens", 0, "total_token_throughput", 0, "output_throughput", 0)
	longer := vllmRow.with("total_input_tokens", 81920).String()
	for want, files := range map[string][]string{
		"1k1k true, 1k1k false":                {"a.json", failed.with("max_concurrency", 16).String(), "b.json", vllmRow.String()},
		"unknown true, 1k1k false":             {"a.json", failed.String(), "b.json", vllmRow.String()},
		"8k1k true, 1k1k false":                {"8k1k.json", failed.String(), "b.json", vllmRow.String()},
		"unknown true, 1k1k false, 2k1k false": {"a.json", failed.with("max_concurrency", 16).String(), "b.json", vllmRow.String(), "c.json", longer},
	} {
		if got := listed(t, mustRead(t, zipped(files...), setup+"tp=4"), "workload", "failed"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}

	refusal := mustRefuse(t, zipped("a.json", vllmRow.with("total_input_tokens", 37068).String(), "b.json", vllmRow.String(), "c.json", longer), setup+"tp=4")
	if !strings.Contains(refusal.Error(), "upload these apart") || slices.Contains(refusal.Missing, "workload") {
		t.Errorf("got %v, asking for %v, want no advice that would merge two workloads", refusal, refusal.Missing)
	}
}

func TestIntendedLengths(t *testing.T) {
	for mean, want := range map[float64]int{
		1023: 1024, 127.96: 128, 999: 1000, 8185.5: 8192, 549.2: 550, 1: 1, 9.98: 10, 137: 137, 6400: 6400, 926.7: 0, 7372.8: 0, 1019: 1019, 219.4: 0, 0: 0,
	} {
		if got := intendedLength(mean); got != want {
			t.Errorf("a mean of %v stands for %d, want %d", mean, got, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, path, want string }{
		{"tp{tp}", "mtp3/toy_TP2_mtp1.json", "h200 TP2 "},
		{"tp{tp}", "tp8/old/tp16.json", "h200 TP16 "},
		{"{hardware}/tp{tp}", "runs/b200/tp2/a.json", "b200 TP2 "},
		{"*_{hardware}_tp{tp}", "my_toy_b200_tp2.json", "b200 TP2 "},
		{"{gpus}gpu-{variant}", "a/16gpu-v1.2.json", "h200 TP4 (16 GPUs) v1.2"},
		{"{variant}/*/{hardware}.json", "all/fast/x/b200.json", "b200 TP4 fast"},
	} {
		reading := mustRead(t, zipped(c.path, vllmRow.String(), "notes.txt", "x"), setup+"tp=4&pattern="+url.QueryEscape(c.pattern))
		if got := listed(t, reading, "hardware", "layout", "variant"); got != c.want {
			t.Errorf("%s takes %q from %s, want %q", c.pattern, got, c.path, c.want)
		}
	}
	files := zipped("tp2.json", vllmRow.String(), "tp4.json", vllmRow.String())
	if got := listed(t, mustRead(t, files, setup+"pattern=tp{tp}"), "total_tok_s_per_gpu"); got != "800, 400" {
		t.Errorf("got %s, want each file divided by its own GPUs", got)
	}
	if got := warningCodes(mustRead(t, files, setup+"tp=4")); got != "name_differs" {
		t.Errorf("got the warnings %q for two layouts under one tp", got)
	}
	runRefusalCases(t, []refusalCase{
		{name: "no layout", body: files, query: setup, want: "or the pattern tp{tp}"},
		{name: "no match", body: files, query: setup + "tp=4&pattern=ep{ep}", want: "doesn't match the pattern"},
		{name: "a bad value", body: vllmRow, query: setup + "filename=tp0.json&pattern=tp{tp}", want: "the pattern takes tp"},
	})
}

func TestResultsWithATaskAreNotEvals(t *testing.T) {
	const query = setup + "model=dsr1&workload=8k1k&tp=4"
	for _, body := range []string{
		"task,concurrency,total_tok_s\nchat,8,4000\n",
		"task,concurrency,total_tok_s,score\nchat,8,4000,0.9\n",
		"Task,Users,Total token throughput (tok/s),Median TPOT (ms),Score\nchat,8,4000,20,0.9\n",
		`{"task":"chat","concurrency":8,"total_tok_s":4000,"metrics":{"cache_hits":3}}`,
	} {
		reading := mustRead(t, body, query)
		if len(reading.Upload.Results) != 1 || len(reading.Upload.Evals) != 0 {
			t.Errorf("%q: got %d results and %d evals, want one result", body, len(reading.Upload.Results), len(reading.Upload.Evals))
			continue
		}
		checkFields(t, flatFields(t, reading)[0], object{"total_tok_s_per_gpu": 1000.0})
	}
	if got := mustRefuse(t, "task,isl,concurrency,Median TPOT (ms)\nchat,8192,8,20\n", query).Error(); !strings.Contains(got, "throughput") {
		t.Errorf("a table of latencies is refused with %q, want it to ask for a throughput", got)
	}
}
