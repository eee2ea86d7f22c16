package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"paretoboard/internal/catalog"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

func TestARunFollowsFromItsLiveUploads(t *testing.T) {
	type statements = []ingest.Statement
	undated, evals := ingest.Statement{DefaultDate: day(20), HasResults: true}, ingest.Statement{DefaultDate: day(3)}
	for name, c := range map[string]struct {
		modeSet    bool
		statements statements
		want       string
	}{
		"the earliest date and the first commit": {false, statements{undated, {Run: model.Run{Date: day(9), Commit: "a"}}, {Run: model.Run{Date: day(8), Commit: "b"}}}, "day 8 replace a"},
		"the time of the first upload":           {false, statements{undated, {DefaultDate: day(21), HasResults: true}}, "day 20 replace "},
		"evals alone":                            {false, statements{evals}, "day 3 replace "},
		"evals don't date results":               {false, statements{evals, undated}, "day 20 replace "},
		"a corrected mode":                       {true, statements{{Run: model.Run{Date: day(2), Mode: model.Replace}}}, "day 2 append "},
		"no live upload":                         {false, nil, "day 1 append wrong"},
	} {
		run := ingest.Run{Run: model.Run{ID: "7", Date: day(1), Mode: model.Append, Commit: "wrong"}, ModeSet: c.modeSet}.Derive(c.statements)
		if got := fmt.Sprintf("day %d %s %s", run.Date.Day(), run.Mode, run.Commit); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// outcome is an error's text, or else the values.
func outcome(err error, values ...any) string {
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(fmt.Sprintln(values...))
}

func TestRunEditsAndWithdrawals(t *testing.T) {
	published, candidate := stored().Runs["main"], stored().Runs["pr"]
	retracted, _, _ := ingest.RunEdit{Action: model.RunRetracted, Reason: "wrong image"}.Apply(publisher, candidate)
	edit := func(e ingest.RunEdit, by model.Actor, run ingest.Run) string {
		run, _, err := e.Apply(by, run)
		return outcome(err, run.Status, run.Mode)
	}
	narrow := func(e ingest.RunEdit) string {
		detail, err := e.CheckNarrowing(&model.RunChange{Run: &candidate.Run, Series: []model.SeriesChange{{Series: b200, Narrowed: true}}}, "")
		return outcome(err, detail)
	}
	withdraw := func(w ingest.Withdrawal) string {
		updates, err := w.Plan(pullRequests)
		return outcome(err, len(updates), "run")
	}
	publish, appendMode := ingest.RunEdit{Action: model.RunPublished}, ingest.RunEdit{Action: model.RunModeSet, Mode: model.Append}
	for _, c := range [][2]string{
		{edit(publish, publisher, candidate), "published replace"},
		{edit(publish, publisher, retracted), "is retracted (wrong image): restore it first"},
		{edit(ingest.RunEdit{Action: model.RunUnretracted}, publisher, retracted), "candidate replace"},
		{edit(appendMode, pullRequests, candidate), "candidate append"},
		{edit(appendMode, pullRequests, published), "can change candidate runs only"},
		{narrow(publish), "would narrow dsr1 1k1k b200 vllm fp8"},
		{narrow(ingest.RunEdit{Action: model.RunPublished, Force: true}), "narrows dsr1 1k1k b200 vllm fp8"},
		{withdraw(ingest.Withdrawal{Runs: []ingest.Run{candidate}}), "1 run"},
		{withdraw(ingest.Withdrawal{Runs: []ingest.Run{candidate, published}}), "not of candidate runs alone"},
		{withdraw(ingest.Withdrawal{Runs: []ingest.Run{candidate}, JobCounts: 1}), "has job counts"},
		{withdraw(ingest.Withdrawal{Runs: []ingest.Run{candidate}, PublicEntries: 1}), "has changelog entries"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestEditsToNamesPricesAndPlans(t *testing.T) {
	names := catalog.Seed()
	alias := func(alias, key string) string {
		entry, err := ingest.PlanAlias(names, model.DimFramework, alias, key)
		return outcome(err, entry.Aliases, entry.Name)
	}
	deprecate := func(d model.Deprecation) string {
		d, replaced, err := ingest.PlanDeprecation(names, model.Deprecations{{Model: "deepseek-r1"}, {Model: "dsr1", Workload: "1k8k"}}, d)
		return outcome(err, ingest.ScopeOf(d), "replaces", len(replaced))
	}
	price := func(name string, prices map[string]float64) string {
		books := []model.PriceBook{{Name: "ours", Prices: map[string]float64{"b200": 2}}}
		book, isNew, err := ingest.PlanPriceBook(stored(), books, model.PriceBook{Name: name, Prices: prices})
		return outcome(err, book.Prices, isNew)
	}
	savePlan := func(source string, date int, archived bool) string {
		previous := ingest.StoredPlan{Previous: &plan.Version{Date: day(1)}, Source: []byte("old"), HasCurrent: true}
		return fmt.Sprint(previous.Check(plan.Upload{File: plan.File{Source: []byte(source)}, Archived: archived}, day(date)))
	}
	for _, c := range [][2]string{
		{alias("VLM", "vLLM"), "[vlm] vLLM"},
		{alias("trtllm", "vllm"), "remove that alias first"},
		{alias("trt", "trtllm"), "one name already"},
		{deprecate(model.Deprecation{Model: "DeepSeek-R1-0528"}), "dsr1 replaces 1"},
		{deprecate(model.Deprecation{Precision: "fp8"}), "needs a scope"},
		{deprecate(model.Deprecation{Model: "dsr1", Successor: "deepseek-r1"}), "the deprecated model itself"},
		{price("new", map[string]float64{"NVIDIA B200": 3}), "map[b200:3] true"},
		{price("ours", map[string]float64{"B200": 2}), "map[b200:2] false"},
		{price("ours", map[string]float64{"b200": 3}), "a book never changes"},
		{price("new", map[string]float64{"b2o0": 3}), "is no hardware here"},
		{price("new", map[string]float64{"b200": 3, "B200": 4}), "give it one"},
		{savePlan("old", 2, false), "true []"},
		{savePlan("new", 2, false), "false []"},
		{savePlan("new", 1, false), "replaced_version"},
		{savePlan("new", 2, true), "plan_ended"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestBuiltInNamesReachACatalogAndSpareAnAdminsEdits(t *testing.T) {
	hardware := func(key, name string, aliases ...string) catalog.Entry {
		return catalog.Entry{Kind: model.DimHardware, Key: key, Name: name, Aliases: aliases}
	}
	names := catalog.New([]catalog.Entry{hardware("a", "Ours", "old"), hardware("own", "Own", "taken"), hardware("same", "Same")})
	seed := catalog.New([]catalog.Entry{hardware("a", "A", "old", "new", "removed", "own", "taken"), hardware("b", "B", "bee"), hardware("same", "S"), hardware("gone", "G")})
	got := ingest.PlanSeed(names, seed, []ingest.Removal{
		{Action: model.AliasRemoved, Kind: model.DimHardware, Name: "removed"}, {Action: model.CatalogEntryRemoved, Kind: model.DimHardware, Name: "gone"},
	})
	if want := []catalog.Entry{hardware("a", "Ours", "new"), hardware("b", "B", "bee")}; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
