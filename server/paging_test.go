package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"paretoboard/server"
	"paretoboard/server/servertest"
)

func TestLongListsArePaged(t *testing.T) {
	t.Parallel()
	const series = 210
	var file strings.Builder
	file.WriteString("variant,concurrency,total_tok_s_per_gpu,tpot_median_s,queue_depth\n")
	for i := range series {
		fmt.Fprintf(&file, "v%d,4,%d,0.01,7\n", i, 1000+i)
	}
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&model=m&workload=1k1k&hardware=b200&framework=vllm&precision=fp8&tp=4", file.String())

	for path, item := range map[string]string{
		"/": ".legend li", "/ranking": "table.ranking tbody tr", "/history": "table.gains tbody tr", "/runs/1": "#verdicts tbody tr",
	} {
		seen, pages := map[string]bool{}, 0
		for next := path; next != ""; pages++ {
			page := s.Get(next).Want(http.StatusOK).HTML()
			for _, row := range page.Find(item).EachIter() {
				seen[row.Text()] = true
			}
			next = page.Find(".pager a[rel=next]").AttrOr("href", "")
		}
		if pages < 2 || len(seen) != series {
			t.Errorf("%s shows %d series on %d pages, want all %d on several", path, len(seen), pages, series)
		}
	}

	page := s.Get("/ranking").HTML()
	all := s.Get(page.Find("#all-choices").AttrOr("href", "")).HTML()
	if first, whole := page.Find("#variant-menu input").Length(), all.Find("#variant-menu input").Length(); first != 200 || whole != series {
		t.Errorf("the menu offers %d variants and then %d, want 200 and %d", first, whole, series)
	}

	// A file is whole, and has the extras that pages don't read.
	for _, path := range []string{"/chart.csv", "/api/v1/results.csv"} {
		if rows := s.Get(path).CSV(); len(rows) != series || rows[series-1]["queue_depth"] != "7" {
			t.Errorf("%s has %d rows, of which the last is %v", path, len(rows), rows[len(rows)-1])
		}
	}
}
