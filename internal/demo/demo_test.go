package demo

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"paretoboard/internal/catalog"
	"paretoboard/internal/curve"
	"paretoboard/internal/curve/curvetest"
	"paretoboard/internal/frontier"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/recipe"
	"paretoboard/internal/trend"
)

func resultsOf(uploads []*model.Upload) []*model.Result {
	var results []*model.Result
	for _, upload := range uploads {
		results = append(results, upload.Results...)
	}
	return results
}

func TestDataIsTheSameEveryTime(t *testing.T) {
	if first, second := Story(), Story(); !reflect.DeepEqual(first, second) {
		t.Error("two stories differ")
	}
	if first, second := slices.Collect(Bulk(1500)), slices.Collect(Bulk(1500)); !reflect.DeepEqual(first, second) {
		t.Error("two bulks differ")
	}
}

func TestNothingPassesForReal(t *testing.T) {
	for _, r := range resultsOf(append(Story().Uploads, slices.Collect(Bulk(10))...)) {
		if !strings.HasPrefix(r.Run.Note, Notice) || !strings.HasPrefix(r.Series.Model, "demo-") {
			t.Fatalf("%s with the note %q is not marked as synthetic", r.Series, r.Run.Note)
		}
		for _, address := range []string{r.Run.URL, r.Recipe.Image, r.Recipe.Checkpoint} {
			if !strings.Contains(address, ".example.com/") {
				t.Fatalf("%q may be a real address", address)
			}
		}
	}
}

func TestNamesAreKeysOfTheCatalog(t *testing.T) {
	data := Story()
	names := catalog.New(slices.Concat(catalog.Seed().Entries(), data.Catalog))
	for _, r := range resultsOf(data.Uploads) {
		for _, kind := range []model.Dimension{model.DimModel, model.DimHardware, model.DimFramework, model.DimPrecision, model.DimSpec} {
			if _, ok := names.Entry(kind, kind.Of(r.Series)); !ok {
				t.Fatalf("the %s of %s is not in the catalog", kind, r.Series)
			}
		}
	}
}

func TestRecipesAreAsAReaderLeavesThem(t *testing.T) {
	seen := map[model.Recipe]bool{}
	for _, r := range resultsOf(append(Story().Uploads, slices.Collect(Bulk(BulkRunSize))...)) {
		seen[r.Recipe] = true
	}
	for served := range seen {
		if clean, err := recipe.Clean(served); clean != served || err != nil {
			t.Errorf("%+v is cleaned to %+v, %v", served, clean, err)
		}
	}
}

func TestMetricsAgreeWithEachOther(t *testing.T) {
	for _, r := range resultsOf(append(Story().Uploads, slices.Collect(Bulk(bulkModels*BulkRunSize))...)) {
		if r.Failed {
			continue
		}
		get := func(metric *model.Metric) float64 {
			value, _ := r.Metrics.Get(metric)
			if value <= 0 {
				t.Fatalf("%s, %s at %d: %s is %g", r.Series, r.Layout, r.Concurrency, metric.Name, value)
			}
			return value
		}
		equal := func(law string, a, b float64) {
			if math.Abs(a/b-1) > 1e-9 {
				t.Fatalf("%s, %s at %d: %s: %g is not %g", r.Series, r.Layout, r.Concurrency, law, a, b)
			}
		}
		tokens, served := get(model.InputTokensMean)+get(model.OutputTokensMean), get(model.TotalThroughput)*float64(r.Layout.GPUs)
		equal("Little's law", served, float64(r.Concurrency)*tokens/get(model.E2E[model.Mean]))
		equal("tokens served", served*get(model.Duration), get(model.RequestsSuccessful)*tokens)
		equal("latencies add up", get(model.E2E[model.Mean]), get(model.TTFT[model.Mean])+get(model.TPOT[model.Mean])*(get(model.OutputTokensMean)-1))
		for _, family := range []map[model.Stat]*model.Metric{model.TTFT, model.TPOT, model.ITL, model.E2E} {
			if !slices.IsSorted([]float64{get(family[model.Median]), get(family[model.Mean]), get(family[model.P90]), get(family[model.P99])}) {
				t.Fatalf("%s: the statistics of %s are out of order", r.Series, family[model.Mean].Group)
			}
		}
	}
}

// step is what one run did to one series.
type step struct {
	*curve.Curve
	judge.Judgement
	// findings are what a published run showed of its series.
	findings []trend.Finding
}

// replay applies the rules of curves to the story, and returns each step, and each series' last published curve.
func replay(data Data) (steps []step, current map[model.Series]*curve.Curve) {
	var runs []*model.Run
	results := map[*model.Run]map[model.Series][]*model.Result{}
	for _, r := range resultsOf(data.Uploads) {
		if results[r.Run] == nil {
			runs, results[r.Run] = append(runs, r.Run), map[model.Series][]*model.Result{}
		}
		results[r.Run][r.Series] = append(results[r.Run][r.Series], r)
	}
	layouts, lastID := map[model.Layout]int32{}, int64(0)
	marksOf := func(series model.Series, own []*model.Result) curve.Summary {
		for _, r := range own {
			lastID++
			r.ID, layouts[r.Layout] = lastID, cmp.Or(layouts[r.Layout], int32(len(layouts)+1))
		}
		return curve.Summarize(curve.Resolve(own), series.Workload, func(r *model.Result) (int32, int32) { return layouts[r.Layout], 0 })
	}
	current = map[model.Series]*curve.Curve{}
	marks, states := map[model.Series]judge.Curve{}, map[model.Series]trend.State{}
	for _, run := range runs {
		for series, own := range results[run] {
			next := curvetest.Then(current[series], &curve.Curve{Series: series, Run: run, Points: curve.Resolve(own)})
			ownMarks := marksOf(series, own)
			head := judge.Curve{Marks: marks[series].Marks.Then(ownMarks, run.Mode), Own: len(ownMarks)}
			j, state := trend.Next(new(states[series]), marks[series], head)
			steps = append(steps, step{next, j, state.Findings})
			if run.Status == model.Published {
				current[series], marks[series], states[series] = next, head, state
			}
		}
	}
	return steps, current
}

func TestStoryHasItsEvents(t *testing.T) {
	data := Story()
	steps, current := replay(data)
	anyPoint := func(s step, is func(curve.Standing) bool) bool { return slices.ContainsFunc(s.Points, is) }
	isCurrent := func(s step) bool { return current[s.Series] == s.Curve }
	for name, test := range map[string]struct {
		series int
		is     func(step) bool
	}{
		"flag swap": {2, func(s step) bool {
			return s.Run.PullRequest == "412" && s.Verdict == frontier.Improved && !s.Judgement.Narrowed
		}},
		"regression": {2, func(s step) bool { return s.Verdict == frontier.Regressed && s.Series.Hardware == mi355x.key }},
		"fix":        {2, func(s step) bool { return s.Run.PullRequest == "431" && s.Verdict == frontier.Improved }},
		"bad night": {2, func(s step) bool {
			return s.Series.Hardware == b200.key && slices.ContainsFunc(s.findings, func(f trend.Finding) bool { return f.Outcome == trend.Undone && f.Worse() })
		}},
		"confirmed regression": {2, func(s step) bool {
			return slices.ContainsFunc(s.findings, func(f trend.Finding) bool { return f.Outcome == trend.Kept && f.Worse() && f.Measure == judge.Speed })
		}},
		"stall":  {1, func(s step) bool { return s.Verdict == frontier.Unchanged && anyPoint(s, curve.Standing.Stalled) }},
		"re-run": {1, func(s step) bool { return anyPoint(s, func(p curve.Standing) bool { return p.Attempt == 2 }) }},
		"repeats": {2, func(s step) bool {
			return isCurrent(s) && anyPoint(s, func(p curve.Standing) bool { return len(p.Repeats) == 2 })
		}},
		"append": {2, func(s step) bool {
			return isCurrent(s) && anyPoint(s, func(p curve.Standing) bool { return p.Run != s.Run })
		}},
		"narrowed":        {1, func(s step) bool { return isCurrent(s) && s.Judgement.Narrowed }},
		"stale":           {2, func(s step) bool { return isCurrent(s) && model.DayOf(s.Run.Date) == "2026-06-01" }},
		"retracted":       {2, func(s step) bool { return s.Run.Status == model.Retracted && s.Verdict == frontier.Improved }},
		"candidate gain":  {2, func(s step) bool { return s.Run.Status == model.Candidate && s.Verdict == frontier.Improved }},
		"candidate trade": {1, func(s step) bool { return s.Run.Status == model.Candidate && s.Verdict == frontier.Mixed }},
		"disaggregated":   {4, func(s step) bool { return isCurrent(s) && s.Series.Disagg }},
		"agentic":         {3, func(s step) bool { return isCurrent(s) && s.Series.Workload == model.Agentic }},
		"deprecated":      {8, func(s step) bool { return isCurrent(s) && model.Deprecations(data.Deprecations).For(s.Series) != nil }},
	} {
		if got := len(slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return !test.is(s) })); got != test.series {
			t.Errorf("%s: found in %d series, want %d", name, got, test.series)
		}
	}
	if failed := slices.DeleteFunc(resultsOf(data.Uploads), (*model.Result).Counts); len(failed) != 3 {
		t.Errorf("%d results failed, want 3", len(failed))
	}
}

func TestBulkHasTheShapeOfRealUse(t *testing.T) {
	const results = 2*bulkModels*BulkRunSize + 7
	uploads := slices.Collect(Bulk(results))
	all := resultsOf(uploads)
	if len(all) != results || len(uploads) != 2*bulkModels+1 {
		t.Fatalf("%d results in %d uploads", len(all), len(uploads))
	}
	if !slices.IsSortedFunc(uploads, func(a, b *model.Upload) int { return a.Runs[0].Compare(b.Runs[0]) }) {
		t.Error("runs are not oldest first")
	}
	_, current := replay(Data{Uploads: uploads[:2*bulkModels]})
	if len(current) != 8*3*30 {
		t.Errorf("%d series, want 8 × 3 × 30", len(current))
	}
	for series, c := range current {
		if len(c.Points) != 12 || c.Points[0].Metrics.Len() != 31 {
			t.Fatalf("%s has %d points of %d metrics, want 12 of 31", series, len(c.Points), c.Points[0].Metrics.Len())
		}
	}
	if all[0].Recipe.Image == all[len(all)-1].Recipe.Image {
		t.Error("the image never changes")
	}
}

func TestBulkIsLazy(t *testing.T) {
	for upload := range Bulk(100_000_000) {
		if len(upload.Results) != BulkRunSize {
			t.Errorf("the first run has %d results", len(upload.Results))
		}
		break
	}
}

func TestWriteCIRows(t *testing.T) {
	results := resultsOf(slices.Collect(Bulk(20)))
	var file bytes.Buffer
	if err := WriteCIRows(&file, results); err != nil {
		t.Fatal(err)
	}
	var rows []map[string]any
	if err := json.Unmarshal(file.Bytes(), &rows); err != nil || len(rows) != len(results) {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	if want, _ := results[0].Metrics.Get(model.TPOT[model.P999]); rows[0]["p99.9_tpot"] != want || rows[0]["hw"] != "h100" {
		t.Errorf("first row: %v", rows[0])
	}
	if err := WriteCIRows(io.Discard, resultsOf(Story().Uploads)); err == nil {
		t.Error("disaggregated results were written as single-node rows")
	}
}
