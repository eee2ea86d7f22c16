package reader

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
)

// flatRow is 8 users at 100 tokens/s each on 4 GPUs.
var flatRow = object{
	"model": "badger", "workload": "1k1k", "hardware": "h200", "framework": "vllm", "precision": "fp8",
	"tp": 4, "concurrency": 8, "total_tok_s_per_gpu": 400, "tpot_median_s": 0.01,
}

func TestFlatRows(t *testing.T) {
	noLayout := flatRow.with("tp", nil)
	runReadCases(t, []readCase{
		{name: "the least", body: flatRow, want: object{"gpus": 4, "spec": "none", "disagg": false, "attempt": 1, "interactivity_median": 100}},
		{name: "strings", body: flatRow.with("tp", "4.0", "dp_attention", "True", "workload", nil, "isl", "1k", "osl", "1024"), want: object{"layout": "TP4 DPA", "workload": "1k1k"}},
		{name: "other spellings", body: flatRow.with("TTFT p99.9 (ms)", 250, "median_e2el_s", 10, "conc", 8), want: object{"ttft_p999_s": 0.25, "e2e_median_s": 10}},
		{name: "a typo", body: flatRow.with("varient", "x"), want: object{"variant": ""}, warnings: "unknown_field"},
		{name: "no unit", body: flatRow.with("ttft_median", 250), want: object{"ttft_median_s": nil, "ttft_median": 250}, warnings: "unknown_field"},
		{name: "another percentile", body: flatRow.with("ttft_p25_s", 0.2), want: object{"ttft_p25_s": 0.2}},
		{name: "extras", body: flatRow.with("Cache Hits", -3, "gpu", object{"celsius": 61}, "api_key", "1234"), want: object{"cache_hits": -3, "gpu.celsius": 61, "api_key": nil}},
		{name: "text", body: flatRow.with("author", "someone"), want: object{"author": nil}, warnings: "field_not_stored"},
		{name: "derived", body: flatRow.with("interactivity_median", 5, "usd_per_m_total_tokens", 1, "layout", "TP8"), want: object{"interactivity_median": 100, "usd_per_m_total_tokens": nil, "gpus": 4}},
		{name: "interactivity alone", body: flatRow.with("tpot_median_s", 0, "interactivity_median", 95), want: object{"interactivity_median": 95, "tpot_median_s": nil}},
		{name: "total from its parts", body: flatRow.with("total_tok_s_per_gpu", nil, "input_tok_s_per_gpu", 300, "output_tok_s_per_gpu", 100), want: object{"total_tok_s_per_gpu": 400}},
		{name: "a dataset's lengths", body: flatRow.with("workload", "chat", "isl", 900, "osl", 800), want: object{"workload": "chat", "input_tokens_mean": 900}},
		{name: "none", body: flatRow.with("kv_offload", "off", "spec", false, "variant", "NA"), want: object{"kv_offload": nil, "spec": "none", "variant": ""}},
		{name: "a float for an id", body: flatRow.with("run", "27213400001.0"), want: object{"run": "27213400001"}},
		{name: "a version for an id", body: flatRow, query: "run=550.0", want: object{"run": "550.0"}},

		{name: "layout", body: noLayout.with("layout", "tp4/ep4"), want: object{"layout": "TP4 EP4", "gpus": 4}},
		{name: "layout and count", body: noLayout.with("layout", "TP1 EP4 DPA", "gpus", 4), want: object{"layout": "TP1 EP4 DPA (4 GPUs)"}},
		{name: "layout of pools", body: noLayout.with("layout", "1P×TP2 + 2D×TP1 DPA (2 GPUs)"), want: object{"disagg": true, "gpus": 4, "decode_workers": 2, "decode_dp_attention": true}},
		{name: "layout of counts", body: noLayout.with("layout", "1 prefill + 3 decode GPUs"), want: object{"disagg": true, "decode_gpus": 3}},
		{name: "only a count", body: noLayout.with("disagg", true, "gpus", 4), want: object{"layout": "4 GPUs", "disagg": true}},

		{
			name: "a recipe in JSON's own types",
			body: flatRow.with("env", object{"b_b": "two words", "A": 1}, "flags", []any{"--port", 80, "--note", "a b"}, "image", "nvcr.io#x/y"),
			want: object{"env": "A=1 b_b='two words'", "flags": "--port 80 --note 'a b'", "image": "nvcr.io/x/y"},
		},
		{name: "a stated fingerprint", body: flatRow.with("flags", "--a", "fingerprint", "mine"), want: object{"fingerprint": "mine"}},
		{
			name: "all that an export has", body: flatRow.with("status", "retracted", "retraction_reason", "=wrong()", "withdrawn", true, "note", "- a,\r\n\"b\"\x00", "pr", "@1"),
			want: object{"status": "retracted", "retraction_reason": "=wrong()", "withdrawn": true, "note": "- a,\n\"b\""},
		},

		{name: "failed, with no metrics", body: flatRow.with("failed", true, "total_tok_s_per_gpu", nil, "tpot_median_s", nil), want: object{"failed": true}, warnings: "failed_result"},
		{name: "no throughput", body: flatRow.with("total_tok_s_per_gpu", 0), want: object{"failed": true, "total_tok_s_per_gpu": nil}, warnings: "failed_result"},
		{name: "half in error", body: flatRow.with("requests_successful", 5, "requests_failed", 5), want: object{"failed": false}, warnings: "failed_requests"},
		{name: "over half in error", body: flatRow.with("requests_successful", 5, "requests_failed", 6), want: object{"failed": true}, warnings: "failed_result"},
	})
}

func TestImplausibleRowsAreStoredWithAWarning(t *testing.T) {
	timed := flatRow.with("ttft_median_s", 0.2, "e2e_median_s", 10.4)
	runReadCases(t, []readCase{
		{name: "sound", body: timed},
		{name: "TPOT", body: timed.with("tpot_median_s", 10), warnings: "looks_like_milliseconds"},
		{name: "TTFT", body: timed.with("ttft_median_s", 200), warnings: "looks_like_milliseconds"},
		{name: "TTFT with no end-to-end latency", body: flatRow.with("ttft_median_s", 200), warnings: "looks_like_milliseconds"},
		{name: "end to end", body: timed.with("e2e_median_s", 10400), warnings: "looks_like_milliseconds"},
		{name: "ITL", body: timed.with("itl_median_s", 10), warnings: "looks_like_milliseconds"},
		{name: "a whole server's throughput", body: timed.with("total_tok_s_per_gpu", 1600), warnings: "implausible_throughput"},
		{name: "and with only a TPOT", body: flatRow.with("total_tok_s_per_gpu", 40000), warnings: "implausible_throughput"},
		{name: "far too low", body: timed.with("total_tok_s_per_gpu", 10), warnings: "implausible_throughput"},
		{name: "low under a rate", body: timed.with("total_tok_s_per_gpu", 10, "request_rate", 0.02)},
		{name: "too few GPUs", body: timed.with("tp", 8, "gpus", 4), warnings: "too_few_gpus"},
		{name: "parts above the total", body: timed.with("output_tok_s_per_gpu", 800), warnings: "throughput_sum"},
		{name: "other lengths", body: timed.with("input_tokens_mean", 500, "output_tokens_mean", 1024), warnings: "lengths_differ"},
	})
}

func TestInvalidFlatRows(t *testing.T) {
	many := flatRow.with()
	for i := range 1001 {
		many[fmt.Sprint("x", i)] = i
	}
	runRefusalCases(t, []refusalCase{
		{name: "a unit", body: flatRow.with("ttft_median_s", "250ms"), want: `ttft_median_s: "250ms" is not a number`},
		{name: "a switch for a number", body: flatRow.with("ttft_median_s", true), want: "is not a number"},
		{name: "overflow", body: strings.Replace(flatRow.String(), "400", "1e999", 1), want: "too large"},
		{name: "a fraction", body: flatRow.with("concurrency", 1.5), want: "concurrency: \"1.5\" is not a count"},
		{name: "a huge count", body: flatRow.with("concurrency", 3e9), want: "too large for a count"},
		{name: "a huge layout", body: flatRow.with("tp", 4096, "pp", 4096, "dp", 4096), want: "which can't be"},
		{name: "a typo in what is needed", body: flatRow.with("concurrency", nil, "concurency", 8), want: "if that is concurrency, rename it"},
		{name: "a vague throughput", body: flatRow.with("total_tok_s_per_gpu", nil, "throughput", 8), want: "if that is total_tok_s (the whole server's"},
		{name: "two values", body: flatRow.with("conc", 16), want: "concurrency: is 8, but conc is 16"},
		{name: "two values of a metric", body: flatRow.with("tpot_median_ms", 20), want: "keep one of them"},
		{name: "two workloads", body: flatRow.with("isl", 512, "osl", 128), want: "has other lengths than isl and osl"},
		{name: "EP above the product", body: flatRow.with("ep", 8), want: "gpus is missing"},
		{name: "pools that don't add up", body: flatRow.with("gpus", 8, "prefill_gpus", 2, "decode_gpus", 2), want: "add up to 4"},
		{name: "not a layout", body: flatRow.with("tp", nil, "layout", "wide"), want: "is not a layout"},
		{name: "a long name", body: flatRow.with("model", strings.Repeat("m", 201)), want: "limit of 200 characters"},
		{name: "a long extra", body: flatRow.with(strings.Repeat("m", 201), 1), want: "limit of 200 characters"},
		{name: "too many extras", body: many, want: "limit of 1,000"},
		{name: "two statuses", query: "run=1", body: array(flatRow.with("status", "candidate"), flatRow.with("status", "published")), want: "row 2: status"},
	})
}

const cleanTable = `run,date,model,workload,hardware,framework,precision,tp,dp_attention,concurrency,total_tok_s_per_gpu,tpot_median_s,note
2026-06-02,2026-06-02,badger,1k1k,h200,vllm,fp8,4,false,8,400.5,0.01,café
4001,2026-06-17,badger,1k1k,h200,vllm,fp8,4,true,1024,12345.25,0.04,
`

func encode(e encoding.Encoding, text string) string {
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

func edit(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

// workbookOf saves rows as a spreadsheet program would, with numbers, dates and switches as such.
func workbookOf(tb testing.TB, sheets map[string][][]any) string {
	book := excelize.NewFile()
	defer book.Close()
	for name, rows := range sheets {
		if _, err := book.NewSheet(name); err != nil {
			tb.Fatal(err)
		}
		for i, row := range rows {
			if err := book.SetSheetRow(name, fmt.Sprint("B", i+2), &row); err != nil {
				tb.Fatal(err)
			}
		}
	}
	var file bytes.Buffer
	if err := book.Write(&file); err != nil {
		tb.Fatal(err)
	}
	return file.String()
}

func cleanSheet() [][]any {
	day := time.Date(2026, 6, 2, 0, 0, 0, 0, time.UTC)
	return [][]any{
		{"Our results"},
		{"Run", "Date", "model", "workload", "hardware", "framework", "precision", "TP", "DP attention", "concurrency", "total_tok_s_per_gpu", "TPOT median (ms)", "note"},
		{day, day, "badger", "1k1k", "h200", "vllm", "fp8", 4, false, 8, 400.5, 10, "café"},
		{},
		{4001, day.AddDate(0, 0, 15), "badger", "1k1k", "h200", "vllm", "fp8", 4, true, 1024, "12345,25", 40},
	}
}

func TestTablesReadTheSameHoweverSaved(t *testing.T) {
	header, rows, _ := strings.Cut(cleanTable, "\n")
	semicolons := edit(cleanTable, ",", ";", ".", ",")
	clean := mustRead(t, cleanTable, "").Upload
	for name, body := range map[string]string{
		"BOM and CRLF":          "\ufeff" + edit(cleanTable, "\n", "\r\n"),
		"bare CR":               edit(cleanTable, "\n", "\r"),
		"UTF-16 and tabs":       encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), edit(cleanTable, ",", "\t")),
		"UTF-16, no BOM":        encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), cleanTable),
		"Windows-1252":          encode(charmap.Windows1252, cleanTable),
		"decimal commas":        semicolons,
		"a German sheet":        "sep=;\n" + edit(semicolons, "2026-06-02", "02.06.2026", "2026-06-17", "17.06.2026", "1024", "1.024", "12345", "12.345", "true", "WAHR"),
		"a US sheet":            edit(cleanTable, "2026-06-02", "6/2/2026", "2026-06-17", "6/17/26", "1024", `"1,024"`, "12345.25", `"12,345.25"`),
		"only the id rewritten": edit(cleanTable, "2026-06-02,2026-06-02", "6/2/2026,2026-06-02T00:00:00Z"),
		"months by name":        edit(cleanTable, ",2026-06-02", `,"June 2nd, 2026"`, "2026-06-17", "17-Jun-26"),
		"titles":                "Sweep of 3.5\" \"drives\n# model, hardware\n,,,\n\n" + cleanTable,
		"gaps and remarks":      header + "\n,,,,\n\n# first\n" + rows + "\n \n",
		"spaces":                strings.ToUpper(edit(header, "_", " ")) + "\n" + edit(rows, ",", " , "),
		"ending commas":         header + "\n" + edit(rows, "\n", ",\n"),
		"a pandas index":        "," + header + "\n0," + edit(rows, "\n4001", "\n1,4001"),
		"joined files":          edit(cleanTable, "\n4001", "\n"+header+"\n4001"),
		"a workbook":            workbookOf(t, map[string][][]any{"Sweep": cleanSheet()}),
		"an exported one":       workbookOf(t, map[string][][]any{"Results": cleanSheet(), "Frontier": cleanSheet()}),
		"one in a zip":          zipped("a.xlsx", workbookOf(t, map[string][][]any{"Sheet1": cleanSheet()})),
	} {
		t.Run(name, func(t *testing.T) {
			if diff := diffResults(clean, mustRead(t, body, "").Upload); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOnlyKnownColumnsTellHowATableIsWritten(t *testing.T) {
	const query = setup + "model=m&workload=chat&tp=4"
	runReadCases(t, []readCase{
		{
			name: "a list of devices", query: query, body: "concurrency,total_tok_s_per_gpu,interactivity_median,cards\n8,400.125,50.125,\"2,3\"\n",
			want: object{"total_tok_s_per_gpu": 400.125, "cards": nil}, warnings: "field_not_stored",
		},
		{
			name: "a version", query: query, body: "concurrency;total_tok_s_per_gpu;tpot_median_s;image;date;variant\n8;1.400;0,01;2.5;02.06.2026;1.13.24\n",
			want: object{"total_tok_s_per_gpu": 1400, "run": "2026-06-02"},
		},
	})
}

func TestAmbiguousTablesAreRefused(t *testing.T) {
	runRefusalCases(t, []refusalCase{
		{name: "day or month", body: edit(cleanTable, "2026-06-02", "6/2/2026", "2026-06-17", "6/7/2026"), want: "the day or the month may come first"},
		{name: "thousands or decimals", body: edit(cleanTable, ",", ";", "400.5", "400,125", "0.01", "1", "12345.25", "9", "0.04", "1"), want: `"400,125" is ambiguous`},
		{name: "a shift into an empty cell", body: edit(cleanTable, "12345.25", "12345,25"), want: "row 2: has 14 cells, but the header has 13"},
		{name: "cut short", body: cleanTable[:len(cleanTable)-12], want: "may be cut short"},
		{name: "a stray quote", body: edit(cleanTable, "café", `"café`), want: "line 2 has a quote out of place"},
		{name: "a rounded id", body: edit(cleanTable, "4001", "2.72134E+10"), want: "that a spreadsheet has rounded"},
		{name: "rows and lines", body: "Title\n\n" + edit(cleanTable, "1024", "many"), want: "row 2: concurrency: \"many\" is not a number: write a bare number, in the field's own unit (line 5)"},
	})
}

func TestANumberTypedAsTextInAWorkbookIsNotGuessedAt(t *testing.T) {
	book := func(throughput, tpot any) string {
		return workbookOf(t, map[string][][]any{"Sweep": {
			{"model", "workload", "hardware", "framework", "precision", "tp", "concurrency", "total_tok_s_per_gpu", "tpot_median_s"},
			{"badger", "1k1k", "h200", "vllm", "fp8", 4, 8, throughput, tpot},
		}})
	}
	runRefusalCases(t, []refusalCase{{name: "beside real numbers", body: book("1.024", 0.01), want: `"1.024" is ambiguous`}})
	for _, c := range []struct {
		throughput, tpot any
		want             float64
	}{{1.024, "0,01", 1.024}, {"1.024", "0,01", 1024}, {"1.024", "0.01", 1.024}} {
		result := mustRead(t, book(c.throughput, c.tpot), "").Upload.Results[0]
		if got, _ := result.Metrics.Get(model.TotalThroughput); got != c.want {
			t.Errorf("%#v beside %#v reads as %v, want %v", c.throughput, c.tpot, got, c.want)
		}
	}
}

func TestJSONReadsTheSameHoweverSaved(t *testing.T) {
	row := flatRow.with("note", "NaN \"Infinity\\ é").String()
	clean := mustRead(t, "["+row+","+row+"]", "").Upload
	for name, body := range map[string]string{
		"lines":        row + "\r\n\r\n" + row + "\r\n",
		"joined files": "\ufeff[" + row + "]\n\ufeff" + row,
		"slurped":      "[[" + row + "],[" + row + "]]",
		"a page":       `{"results": [` + row + "," + row + `], "next": null}`,
		"UTF-16":       encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), row+"\n"+row),
		"Windows-1252": encode(charmap.Windows1252, row+"\n"+row),
		"Python's":     edit(row+row, "{", `{"ttft_std_s": NaN, "request_rate":Infinity,"x": -Infinity, "y": [NaN],`),
		"much space":   strings.Repeat(" ", 300_000) + row + strings.Repeat("\n", 100_000) + row,
	} {
		t.Run(name, func(t *testing.T) {
			if diff := diffResults(clean, mustRead(t, body, "").Upload); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestEveryStoredMetricSurvivesAnExport(t *testing.T) {
	row := flatRow.with("prefill_gpus", 1, "decode_gpus", 3, "date", "2026-06-02T14:30:00.25Z", "note", "=a_x0041_\n\x01b")
	for i, metric := range model.Registry {
		if metric.Stored() {
			row[metric.Name] = 1000 / float64(i+3)
		}
	}
	upload := mustRead(t, row.String(), "").Upload
	if got, want := upload.Results[0].Metrics.Len(), model.Slots-len(model.Interactivity); got != want {
		t.Errorf("got %d metrics, want %d", got, want)
	}
	checkRoundTrip(t, upload)
	if diff := diffResults(upload, mustRead(t, exportAs(t, export.XLSX, upload), "").Upload); diff != "" {
		t.Errorf("the XLSX export reads differently (-first +again):\n%s", diff)
	}
}

func TestRowsInOtherShapes(t *testing.T) {
	const query = setup + "model=m&workload=1k1k&tp=4"
	const markdown = "```\n| concurrency | total_tok_s_per_gpu | tpot_median_s |\n|---|--:| :-: |\n| 8 | 400 | 0.01 |\n```\n"
	runReadCases(t, []readCase{{name: "a Markdown table", body: markdown, query: query, want: object{"total_tok_s_per_gpu": 400}}})
	nested := object{"model": "m", "tp": 4, "concurrency": 8, "metrics": object{"total_tok_s_per_gpu": 400}}
	runRefusalCases(t, []refusalCase{{name: "nested metrics", body: nested, query: query, want: `"metrics.total_tok_s_per_gpu" was not read`}})
}
