package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// gpuSweeps, at 60 tok/s per user: the B200 makes 1,000 and then, between its points, 2,000; the H200 has no TTFT,
// gaudi9 no price, the MI300X is too slow, and the H100 has no TPOT. 1k1k is another workload.
const gpuSweeps = `run,date,model,workload,hardware,framework,precision,tp,concurrency,total_tok_s_per_gpu,tpot_median_s,ttft_p99_s,image
1,2026-01-01,egret,8k1k,b200,vllm,fp8,4,4,1000,0.01,0.5,vllm:1
2,2026-02-01,egret,8k1k,b200,vllm,fp8,4,4,1000,0.01,0.5,vllm:2
2,2026-02-01,egret,8k1k,b200,vllm,fp8,4,64,4000,0.05,8,vllm:2
3,2026-03-01,egret,8k1k,h200,vllm,fp8,8,8,500,0.0125,,vllm:2
3,2026-03-01,egret,8k1k,gaudi9,vllm,fp8,8,8,3000,0.016,9,vllm:2
3,2026-03-01,egret,8k1k,mi300x,vllm,fp8,8,8,900,0.025,1,vllm:2
3,2026-03-01,egret,8k1k,h100,vllm,fp8,8,8,900,,1,vllm:2
3,2026-03-01,egret,1k1k,h200,vllm,fp8,8,8,50,0.0125,1,vllm:2
`

// roundView makes 1,000 tok/s on a B200 cost 1 $ a million, and half that on an H200. Its rule can be checked by hand.
const roundView = "interactivity=60&price.b200=3.6&price.h200=1.8&estimate=log"

func startWithGPUSweeps(t *testing.T, config server.Config) *servertest.Server {
	t.Helper()
	s := servertest.Start(t, config)
	s.Upload("", gpuSweeps)
	return s
}

func TestRankingRoute(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	const path = "/api/v1/ranking.csv?" + roundView
	wantCells(t, s, path+"&demand=10000", "workload rank hardware reason usd_per_m_total_tokens break_even_usd_per_gpu_hour fleet_gpus",
		"1k1k|1|h200||10|1.8|200",
		"8k1k|1|b200||0.5|3.6|12",
		"8k1k|2|h200||1|0.9|24",
		"8k1k||gaudi9|no_price||5.4|8",
		"8k1k||mi300x|too_slow|||",
		"8k1k||h100|no_metrics|||",
	)
	wantCells(t, s, path+"&workload=8k1k&max_ttft_s=2", "hardware basis reason total_tok_s_per_gpu",
		"b200|measured||1000", "mi300x|unreachable|too_slow|", "gaudi9|unreachable|over_ttft_cap|",
		"h100|unreachable|no_metrics|", "h200|unreachable|no_ttft|",
	)
	wantCells(t, s, path+"&as_of=2026-01-31", "run total_tok_s_per_gpu as_of", "1|1000|2026-01-31T23:59:59.999999Z")

	s.Post("/api/v1/deprecations", map[string]string{"model": "egret", "date": "2026-04-01"}).Want(http.StatusOK)
	wantCells(t, s, path+"&as_of=2099-01-01&hardware=b200", "rank total_tok_s_per_gpu deprecated_on", "1|2000|2026-04-01")

	for query, want := range map[string]string{
		"/ranking?interactivity=0": "interactivity: ", "/ranking?max_ttft_s=2s": "max_ttft_s: ", "/ranking?demand=1e11": "demand: is over",
		"/ranking?demand_unit=users": "total_tok_s, output_tok_s, requests_s, concurrency", "/history?demand=2": "demand: is not a parameter",
	} {
		s.Get("/api/v1"+query).Want(http.StatusBadRequest, want)
	}
	s.Get("/api/v1/ranking?model=nobody").Want(http.StatusOK, `"series":[]`)
}

func TestHistoryAndModelsRoutes(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	s.Upload("run=pr&status=candidate", strings.ReplaceAll(smallSweep, "dsr1,1k1k", "egret,8k1k"))
	wantCells(t, s, "/api/v1/history.csv?hardware=b200&"+roundView, "run basis usd_per_m_total_tokens image image_changed gain",
		"1|measured|1|vllm:1|false|", "2|interpolated|0.5|vllm:2|true|")

	s.Post("/api/v1/deprecations", map[string]string{"workload": "1k1k", "date": "2026-04-01"}).Want(http.StatusOK)
	wantCells(t, s, "/api/v1/models.csv?"+roundView, "model workload series_reaching series last_run leader_hardware deprecated_on",
		"egret|1k1k|1|1|3|h200|2026-04-01", "egret|8k1k|3|5|3|b200|")
	s.Get("/api/v1/models?interactivity=500").Want(http.StatusOK, `"deprecated_on":null`, `"leader":null`)
}

// flatten turns a JSON object into rows: one for each path through its arrays, with inner fields over outer ones.
func flatten(object map[string]any, outer map[string]string) []map[string]string {
	row := maps.Clone(outer)
	var children []any
	for name, value := range object {
		switch value := value.(type) {
		case []any:
			children = value
		case map[string]any:
			for inner, cell := range flatten(value, map[string]string{})[0] {
				row[name+"_"+inner] = cell
			}
		case nil:
			row[name] = ""
		default:
			row[name] = fmt.Sprint(value)
		}
	}
	if children == nil {
		return []map[string]string{row}
	}
	var rows []map[string]string
	for _, child := range children {
		inner, _ := child.(map[string]any)
		rows = append(rows, flatten(inner, row)...)
	}
	return rows
}

func TestAnswersAreTheSameInJSONAndCSV(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{Synthetic: true})
	for route, query := range map[string]string{"ranking": "&demand=777&max_ttft_s=8.5", "history": "", "models": ""} {
		query = "?interactivity=33.3&prices=rental-2026-07" + query
		decoder := json.NewDecoder(bytes.NewReader(s.Get("/api/v1/" + route + query).Want(http.StatusOK).Body))
		decoder.UseNumber()
		var reply map[string]any
		if err := decoder.Decode(&reply); err != nil {
			t.Fatal(err)
		}
		delete(reply, "unmeasured") // a list that no table has
		nested := flatten(reply, map[string]string{})
		flat := s.Get("/api/v1/" + route + ".csv" + query).Want(http.StatusOK).CSV()
		if len(flat) != len(nested) || len(flat) < 2 || flat[0]["synthetic"] != "true" {
			t.Fatalf("%s: %d rows of JSON, and as CSV %v", route, len(nested), flat)
		}
		for i, row := range flat {
			for name, cell := range row {
				if cell != nested[i][name] {
					t.Errorf("%s, row %d: %s is %q in CSV and %q in JSON", route, i+1, name, cell, nested[i][name])
				}
			}
		}
	}
}

func TestPriceBooksNeverChange(t *testing.T) {
	t.Parallel()
	s := startWithGPUSweeps(t, server.Config{})
	const path = "/api/v1/price-books"
	book := func(name, prices string) string {
		return fmt.Sprintf(`{"name": %q, "date": "2026-10-01", "source": "Us", "prices": {%s}}`, name, prices)
	}
	s.As(s.Token(model.ScopePublish)).Post(path, book("ours", `"b200": 1`)).Want(http.StatusForbidden)
	s.Post(path, book("Ours", `"NVIDIA B200": 7.2, "gaudi9": 5.4`)).Want(http.StatusOK, `"name":"ours"`, `{"b200":7.2,"gaudi9":5.4}`)
	s.Post(path, book("ours", `"b200": 7.2, "gaudi9": 5.4`)).Want(http.StatusOK)
	s.Post(path, book("ours", `"b200": 7.2`)).Want(http.StatusConflict, "a new name")
	s.Post(path, book("neocloud-2026-07", `"b200": 1`)).Want(http.StatusConflict)

	for body, want := range map[string]string{
		book("a b", `"b200": 1`):                "name: ",
		book("override", `"b200": 1`):           "name: ",
		book("new", ``):                         "prices: is empty",
		book("new", `"b200": 0`):                "above 0",
		book("new", `"b200": null`):             "above 0",
		book("new", `"b2000": 1`):               "is no hardware here",
		book("new", `"b200": 1, "B200": 2`):     "give it one",
		`{"name": "new", "prices": {"b200":1}}`: "date: is missing",
	} {
		s.Post(path, body).Want(http.StatusBadRequest, want)
	}

	var listed struct {
		Books []model.PriceBook `json:"price_books"`
	}
	if s.Get(path).Want(http.StatusOK).Decode(&listed); len(listed.Books) != 4 || listed.Books[0].Name != "ours" {
		t.Errorf("the books are %v, want ours and the three that ship", listed.Books)
	}
	wantCells(t, s, "/api/v1/ranking.csv?workload=8k1k&interactivity=60&estimate=log&prices=OURS&hardware=b200&hardware=gaudi9&hardware=h200",
		"hardware price_book usd_per_m_total_tokens", "gaudi9|ours|0.5", "b200|ours|1", "h200||")

	// An alias that came later doesn't make the same request another book.
	s.Post("/api/v1/aliases", map[string]string{"kind": "hardware", "alias": "gaudi9", "key": "h100"}).Want(http.StatusOK)
	s.Post(path, book("ours", `"b200": 7.2, "gaudi9": 5.4`)).Want(http.StatusOK)
}
