package server_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"paretoboard/server"
	"paretoboard/server/servertest"
)

// chartSweep is three points, of which the one at concurrency 8 is beaten on the default axes but has the least TTFT.
const chartSweep = `tp,concurrency,total_tok_s_per_gpu,tpot_median_s,ttft_median_s
4,4,1000,0.01,0.5
4,8,900,0.02,0.1
4,64,4000,0.04,
`

const chartSeries = "model=wren&workload=8k1k&framework=vllm&precision=fp8"

// chartServer has the model wren on B200 and on a chip with no price, and the deprecated model dodo on H100.
func chartServer(t *testing.T, config server.Config) *servertest.Server {
	t.Helper()
	s := servertest.Start(t, config)
	s.Upload("run=1&date=2026-01-10&hardware=b200&image=old&"+chartSeries, strings.ReplaceAll(chartSweep, "4000", "3000"))
	s.Upload("run=2&date=2026-02-10&hardware=zx1&"+chartSeries, chartSweep)
	s.Upload("run=a/b&date=2026-06-10&hardware=b200&image=new&"+chartSeries, chartSweep)
	s.Upload("run=4&date=2025-10-10&model=dodo&workload=1k1k&hardware=h100&framework=trt&precision=fp4", chartSweep)
	s.Post("/api/v1/deprecations", map[string]string{"model": "dodo", "date": "2025-11-01", "reason": "Extinct", "successor": "wren"}).Want(http.StatusOK)
	return s
}

func TestChartPageOpensOnACurrentModel(t *testing.T) {
	t.Parallel()
	page := chartServer(t, server.Config{}).Get("/?unknown=ignored").Want(http.StatusOK).HTML()
	wantInPage(t, page, "h1", "wren · 8k1k")
	wantInPage(t, page, ".axis-title", "Total throughput per GPU (tok/s)", "Median interactivity (tok/s per user)")
	wantInPage(t, page, ".legend", "B200 vLLM FP8", "zx1 vLLM FP8 4 mo older")
	wantInPage(t, page, ".labels.wide", "zx1", "vLLM FP8 · Feb 2026")
	wantElements(t, page, map[string]int{
		".series": 2, ".series.hw-b200 > use": 2, ".series.hw-b200 .faint use": 1, "#results tr[id]": 6, "#results tr.dominated": 2,
		"#model-0 optgroup[label=Deprecated] [value=dodo]": 1, "#model-0 [value=wren][selected]": 1,
		"#hardware-menu input": 2, "#hardware-menu [value=h100]": 0, "[name=workload] option": 1, "#spec-menu": 0,
		"[name=y] [value=usd_per_m_total_tokens]": 1, "[name=x] [value=itl_p99_s]": 0,
		`a[href="/runs/a%2Fb"]`: 1, `.sections a[href="/ranking?model=wren&workload=8k1k"]`: 1, ".deprecation": 0, "[style], style": 0,
	})
	// $2.07 an hour at 4,000 tok/s is $0.14375 a million.
	cells := page.Find("#results tbody").First().Find("tr").Last().Find("td").Map(func(_ int, cell *goquery.Selection) string { return cell.Text() })
	if want := []string{"TP4", "4", "64", "25.0", "4,000", "–", "0.144"}; !slices.Equal(cells[:len(want)], want) {
		t.Errorf("the last row of B200 is %q, want %q", cells, want)
	}
}

func TestChartPageViews(t *testing.T) {
	t.Parallel()
	s := chartServer(t, server.Config{})
	for _, test := range []struct {
		query, selector, text string
		status                int
		counts                map[string]int
	}{
		{"model=dodo", ".deprecation", "dodo was deprecated on 2025-11-01. Extinct. Succeeded by wren.", 200, map[string]int{".series use": 3}},
		{"x=ttft_median_s", "#notes", "2 points with no median TTFT", 200, map[string]int{".series > use": 4, ".faint use": 0}},
		{"y=usd_per_m_total_tokens", "#notes", "neocloud-2026-07 has no price for zx1", 200, map[string]int{".series": 1}},
		{"y=usd_per_m_total_tokens&price.zx1=3.6", "#notes", "zx1 at $3.60", 200, map[string]int{".series": 2, `.filters [name="price.zx1"]`: 1}},
		{"x=itl_p99_s", ".blank", "No point has both", 200, map[string]int{"[name=x] [selected][value=itl_p99_s]": 1}},
		{"as_of=2026-01-31", "#results", "3,000", 200, map[string]int{".series": 1, "#hardware-menu input": 1}},
		{"ghost=2026-03-01", "#notes", "as of 2026-03-01, where", 200, map[string]int{".series.ghost use": 2}},
		{"labels=true&hardware=B200", ".labels.wide", "TP4 @64", 200, map[string]int{"#hardware-menu [checked]": 1}},
		{"zoom=20,60,500,5000", "#unzoom", "Reset zoom", 200, map[string]int{".series use": 4}},
		{"model=wren&model=dodo&workload=8k1k&workload=1k1k", ".legend", "H100 TRT FP4 · dodo · 1k1k", 200, map[string]int{".series": 3}},
		{"model=wren&model=dodo&workload=8k1k", "#notes", "no results for dodo", 200, nil},
		{"model=dodo&model=&workload=8k1k&hardware=b200&as_of=&fit=1", "h1", "dodo · 1k1k", 200, map[string]int{`[data-url="/?model=dodo&workload=1k1k"]`: 1}},
		{"model=emu", "h1", "No results for emu", 404, map[string]int{`.empty a[href="/?model=wren"]`: 1}},
		{"model=dodo&workload=8k1k", "h1", "No results for dodo · 8k1k", 404, map[string]int{`.empty a.button[href="/?model=dodo&workload=1k1k"]`: 1}},
		{"model=wren&hardware=h100", "h1", "Nothing matches", 404, map[string]int{"#hardware-menu [value=h100][checked]": 1}},
		{"as_of=2020-01-01", "h1", "No results by 2020-01-01", 404, nil},
		{"zoom=1,2&yscale=cubic", "#refusal", "zoom", 400, nil},
	} {
		t.Run(test.query, func(t *testing.T) {
			page := s.In(t).Get("/?" + test.query).Want(test.status).HTML()
			wantInPage(t, page, test.selector, test.text)
			wantElements(t, page, test.counts)
		})
	}
}

func TestChartAndAPIAgreeOnTheBestOfAGPU(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	// On the default axes vLLM has twice the area. SGLang has the better TTFT, except in 1k1k, where nothing has a TPOT.
	s.Upload("model=wren&hardware=b200&precision=fp8&tp=4&concurrency=8", `workload,framework,total_tok_s_per_gpu,tpot_median_s,ttft_p99_s
8k1k,vllm,2000,0.02,10
8k1k,sglang,1000,0.02,1
1k1k,vllm,2000,,1
1k1k,sglang,1000,,10
`)
	for _, query := range []string{"workload=8k1k", "workload=8k1k&x=ttft_p99_s", "workload=1k1k&x=ttft_p99_s"} {
		var frontiers struct {
			Series []struct {
				Framework string `json:"framework"`
				BestOfGPU bool   `json:"best_of_gpu"`
			} `json:"series"`
		}
		s.Get("/api/v1/frontiers?" + query).Decode(&frontiers)
		best := map[string]bool{}
		for _, series := range frontiers.Series {
			best[series.Framework] = series.BestOfGPU
		}
		drawn := s.Get("/chart.csv?show=best&" + query).CSV()
		if !best["vllm"] || best["sglang"] || len(drawn) != 1 || drawn[0]["framework"] != "vllm" {
			t.Errorf("%s: the API has %v as best, and the chart draws %v, want vLLM alone", query, best, drawn)
		}
	}
}

func TestChartNotesDoubtfulCurvesAndRepeats(t *testing.T) {
	t.Parallel()
	s := chartServer(t, server.Config{})
	const header = "tp,concurrency,total_tok_s_per_gpu,tpot_median_s\n"
	s.Upload("run=5&date=2026-06-11&mode=append&hardware=b200&image=newer&"+chartSeries, header+"8,4,500,0.005\n8,4,520,0.005\n8,4,560,0.005\n")
	s.Upload("run=6&date=2026-06-11&hardware=zx1&"+chartSeries, header+"4,4,1000,0.01\n")

	page := s.Get("/?spread=true").Want(http.StatusOK).HTML()
	wantInPage(t, page, "#notes", "more than one image: B200 vLLM FP8.", "the curve before: zx1 vLLM FP8.")
	wantInPage(t, page, "#results [data-label=Repeats]", "3 measurements, 500 tok/s to 560 tok/s")
	wantElements(t, page, map[string]int{".repeat": 2, "td [data-label=Image]": 4, "td [data-label=Run]": 3})
}

func TestEmptyChartShowsHowToFillIt(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	wantInPage(t, s.Get("/").Want(http.StatusOK).HTML(), ".code", "curl", s.URL+"/api/v1/results")
}

func TestChartCSVHasTheResultsThatAreDrawn(t *testing.T) {
	t.Parallel()
	s := chartServer(t, server.Config{})
	hideFirst := s.Get("/").HTML().Find(".legend .toggle").AttrOr("href", "")
	for link, want := range map[string]int{"/": 6, hideFirst: 3, "/?frontier=true": 4, "/?x=ttft_median_s": 4, "/?ghost=2026-03-01": 8} {
		page := s.Get(link).Want(http.StatusOK).HTML()
		var drawn, exported []string
		for _, mark := range page.Find(".series use").EachIter() {
			onFrontier := mark.Parent().Is(".series:not(.ghost)")
			drawn = append(drawn, fmt.Sprintf("%s %t", mark.AttrOr("data-row", " ")[1:], onFrontier))
		}
		for _, row := range s.Get(page.Find("a[download]").AttrOr("href", "")).Want(http.StatusOK).CSV() {
			exported = append(exported, row["id"]+" "+row["frontier"])
		}
		slices.Sort(drawn)
		slices.Sort(exported)
		if len(drawn) != want || !slices.Equal(drawn, exported) {
			t.Errorf("%s draws %q and exports %q, want the same %d", link, drawn, exported, want)
		}
	}
}

func TestCopiedLinkOutlivesLaterRuns(t *testing.T) {
	t.Parallel()
	s := chartServer(t, server.Config{})
	before := s.Get("/").HTML()
	link := before.Find("a[data-copy]").AttrOr("href", "")
	s.Upload("run=7&date=2026-06-10T15:00:00Z&hardware=b200&"+chartSeries, strings.ReplaceAll(chartSweep, "4000", "5000"))

	if !strings.Contains(link, "prices=neocloud-2026-07") || s.Get(link).HTML().Find("#results").Text() != before.Find("#results").Text() {
		t.Errorf("%s doesn't show what it was copied from", link)
	}
	wantInPage(t, s.Get("/").HTML(), "#results", "5,000")
}

func TestChartImageStandsAlone(t *testing.T) {
	t.Parallel()
	s := chartServer(t, server.Config{Synthetic: true})
	const hostile = `</text><script>alert("]]>&")</script>`
	s.Upload("run=8&date=2026-06-12&hardware=b200&"+chartSeries, []map[string]any{
		{"variant": hostile, "image": hostile, "tp": 1, "concurrency": 1, "total_tok_s_per_gpu": 10, "tpot_median_s": 0.1},
	})
	reply := s.Get("/chart.svg?model=wren").Want(http.StatusOK)

	var text strings.Builder
	for decoder := xml.NewDecoder(bytes.NewReader(reply.Body)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatalf("the image is not XML: %v", err)
		}
		if data, ok := token.(xml.CharData); ok {
			text.Write(data)
		}
	}
	for _, want := range []string{"wren · 8k1k", "zx1 vLLM FP8", hostile, "Synthetic demo data", ".hw-b200"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the image lacks the text %q", want)
		}
	}
	if kind := reply.Header.Get("Content-Type"); !strings.HasPrefix(kind, "image/svg+xml") || bytes.Contains(reply.Body, []byte(`href="/`)) {
		t.Errorf("the image is %s, or refers to the server", kind)
	}
	wantElements(t, s.Get("/?model=wren").HTML(), map[string]int{"body script": 0, ".legend li": 3})
	s.Get("/chart.svg?model=emu").Want(http.StatusNotFound, `"detail"`)
}

func TestAssetsAreCachedForEver(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{Private: true}).As("")
	page := s.Get("/no-such-page").HTML()
	for _, link := range []string{page.Find("link[rel=stylesheet]").AttrOr("href", ""), page.Find("script").AttrOr("src", "")} {
		if policy := s.Get(link).Want(http.StatusOK).Header.Get("Cache-Control"); !strings.Contains(policy, "immutable") {
			t.Errorf("%s has Cache-Control %q", link, policy)
		}
	}
	s.Get("/assets/paretoboard-0.css").Want(http.StatusNotFound)
}

func TestTheChartOpensOnMetricsThatItsPointsHave(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("model=heron&workload=1k1k&hardware=h200&framework=vllm&precision=fp8&tp=2", "concurrency,output_tok_s,tpot_mean_s\n1,100,0.01\n8,400,0.02\n")
	page := s.Get("/").Want(http.StatusOK).HTML()
	wantTexts(t, page, "select[name=y] [selected], select[name=x] [selected]", "Output throughput per GPU", "Mean interactivity")
	if rows := s.Get("/chart.csv").Want(http.StatusOK).CSV(); len(rows) != 2 || rows[1]["output_tok_s_per_gpu"] != "200" || rows[1]["frontier"] != "true" {
		t.Errorf("the chart draws %v, want two points, the second on the frontier at 200", rows)
	}
}
