package ingest_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"paretoboard/internal/catalog"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

var (
	b200         = model.Series{Model: "dsr1", Workload: "1k1k", Hardware: "b200", Framework: "vllm", Precision: "fp8", Spec: model.NoSpec}
	publisher    = model.Actor{Scope: model.ScopePublish}
	pullRequests = model.Actor{Scope: model.ScopeCandidate}
)

func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

type change = func(*model.Result)

func result(concurrency int, throughput float64, changes ...change) *model.Result {
	r := &model.Result{Attempt: 1, Series: b200, Point: model.Point{Concurrency: concurrency}}
	r.Metrics.Set(model.TotalThroughput, throughput)
	for _, change := range changes {
		change(r)
	}
	return r
}

func second(r *model.Result)      { r.Attempt = 2 }
func failed(r *model.Result)      { r.Failed = true }
func withdrawn(r *model.Result)   { r.Withdrawn = true }
func image(name string) change    { return func(r *model.Result) { r.Recipe.Image = name } }
func hardware(name string) change { return func(r *model.Result) { r.Series.Hardware = name } }

func input(tokens float64) change {
	return func(r *model.Result) { r.Metrics.Set(model.InputTokensMean, tokens) }
}

// stored holds the run "main", which upload 1 published on day 5 in mode replace, and the candidate "pr".
func stored() ingest.Stored {
	main := model.Run{ID: "main", Date: day(5), Status: model.Published, Mode: model.Replace}
	results := []*model.Result{result(4, 100, image("a")), result(8, 200, withdrawn)}
	for i, r := range results {
		r.ID, r.Upload, r.Run = int64(i+1), 1, &main
	}
	return ingest.Stored{
		Catalog: catalog.Seed(), Series: map[model.Series]bool{b200: true}, Results: results,
		Deprecations: model.Deprecations{{Model: "llama70b", Date: "2025-01-01"}},
		Runs: map[string]ingest.Run{
			"main": {Key: 1, Run: main, Dated: true, ModeNamed: true},
			"pr":   {Key: 2, Run: model.Run{ID: "pr", Date: day(6), Status: model.Candidate, Mode: model.Replace}, Dated: true},
		},
		Statements: map[string][]ingest.Statement{
			"main": {{Run: main, HasResults: true}}, "pr": {{Run: model.Run{Date: day(6)}, HasResults: true}},
		},
		JobCounts: []ingest.Row[model.JobCount]{{ID: 3, Value: model.JobCount{Hardware: "b200", Date: day(1), Succeeded: 1, Total: 2}}},
		Changelog: []ingest.Row[model.ChangelogEntry]{{ID: 4, Value: model.ChangelogEntry{Description: []string{"Known"}}}},
	}
}

// describe sums up a plan: its counts, the rows that it writes, and its warnings.
func describe(plan *ingest.UploadPlan, err error) string {
	if err != nil {
		return err.Error()
	}
	r := plan.Receipt
	words := []string{fmt.Sprintf("%d added, %d unchanged", r.Added, r.Unchanged)}
	for _, update := range plan.Runs {
		if run := update.After; run != update.Before {
			words = append(words, fmt.Sprintf("run %s %s %s day %d", run.ID, run.Status, run.Mode, run.Date.Day()))
		}
	}
	for _, b := range plan.Batches {
		for _, r := range b.New {
			words = append(words, fmt.Sprintf("insert %s at %d", b.Series.Hardware, r.Concurrency))
		}
		for _, r := range b.Amended {
			words = append(words, fmt.Sprintf("amend %d to attempt %d of upload %d", r.ID, r.Attempt, r.Upload))
		}
	}
	for _, resent := range plan.Resent {
		words = append(words, fmt.Sprintf("resend %s %v", resent.Table, resent.IDs))
	}
	if r.Repeats > 0 {
		words = append(words, fmt.Sprintf("%d repeats of %d", r.Repeats, r.RepeatedPoints))
	}
	for _, w := range r.Warnings {
		words = append(words, w.Code)
	}
	return strings.Join(words, "; ")
}

func TestPlanUpload(t *testing.T) {
	type results = []*model.Result
	main, known := model.Run{ID: "main"}, result(4, 100, image("a"))
	count := model.JobCount{Hardware: "B200", Date: day(1), Succeeded: 1, Total: 2}
	entries := []model.ChangelogEntry{{Description: []string{"Known"}}, {Description: []string{"New"}}}
	for name, c := range map[string]struct {
		by      model.Actor
		run     model.Run
		results results
		other   model.Upload
		want    string
	}{
		"a new run": {
			run: model.Run{ID: "7", Date: day(2)}, results: results{result(4, 100, hardware("NVIDIA B200"))},
			want: "1 added, 0 unchanged; run 7 published replace day 2; insert b200 at 4",
		},
		"a day run appends": {
			run: model.Run{ID: "2026-01-02", Date: day(2)}, results: results{known},
			want: "1 added, 0 unchanged; run 2026-01-02 published append day 2; insert b200 at 4",
		},
		"a candidate token makes a candidate": {
			by: pullRequests, run: model.Run{ID: "7"}, results: results{known},
			want: "1 added, 0 unchanged; run 7 candidate replace day 20; insert b200 at 4; no_date",
		},
		"the same again":         {run: main, results: results{known}, want: "0 added, 1 unchanged; resend results [1]"},
		"twice in one upload":    {run: main, results: results{result(2, 5, failed), result(2, 5, failed)}, want: "1 added, 1 unchanged; insert b200 at 2"},
		"a higher attempt":       {run: main, results: results{result(4, 100, image("a"), second)}, want: "0 added, 1 unchanged; amend 1 to attempt 2 of upload 1; resend results [1]"},
		"a withdrawn one":        {run: main, results: results{result(8, 200)}, want: "1 added, 0 unchanged; amend 2 to attempt 1 of upload 9"},
		"an earlier date":        {run: model.Run{ID: "main", Date: day(3)}, results: results{known}, want: "0 added, 1 unchanged; run main published replace day 3; resend results [1]"},
		"a later date":           {run: model.Run{ID: "main", Date: day(9)}, results: results{known}, want: "0 added, 1 unchanged; resend results [1]"},
		"a name that is unknown": {run: main, results: results{result(4, 100, hardware("b30o"))}, want: "1 added, 0 unchanged; insert b30o at 4; new_name"},
		"a thinner report":       {run: main, results: results{result(4, 100)}, want: "0 added, 1 unchanged; insert b200 at 4"},
		"a repeat":               {run: main, results: results{result(4, 103, image("a"))}, want: "1 added, 0 unchanged; insert b200 at 4; 2 repeats of 1"},
		"one that differs":       {run: main, results: results{result(4, 200)}, want: "1 added, 0 unchanged; insert b200 at 4; 2 repeats of 1; repeats_differ"},
		"another image":          {run: main, results: results{result(4, 200, image("b"))}, want: "1 added, 0 unchanged; insert b200 at 4"},
		"unlike lengths": {
			run: main, results: results{result(2, 100, input(130)), result(2, 900, input(2100))},
			want: "2 added, 0 unchanged; insert b200 at 2; insert b200 at 2; unlike_lengths",
		},
		"an undated eval": {
			run: model.Run{ID: "7"}, other: model.Upload{Evals: []*model.Eval{{}}}, want: "1 added, 0 unchanged; run 7 published replace day 20; no_date",
		},
		"a deprecated model": {
			run: main, results: results{result(4, 100, func(r *model.Result) { r.Series.Model = "llama70b" })},
			want: "1 added, 0 unchanged; insert b200 at 4; deprecated",
		},

		"another status":     {run: model.Run{ID: "main", Status: model.Candidate}, results: results{result(2, 1)}, want: "*pass status=published"},
		"the default status": {run: model.Run{ID: "pr"}, results: results{result(2, 1)}, want: "*pass status=candidate"},
		"another mode":       {run: model.Run{ID: "main", Mode: model.Append}, results: results{result(2, 1)}, want: "*pass mode=replace"},
		"a retry that disagrees changes nothing": {
			run: model.Run{ID: "main", Mode: model.Append, Date: day(1)}, results: results{result(4, 100, image("a"), second)}, want: "0 added, 1 unchanged",
		},
		"a candidate token publishing": {by: pullRequests, run: model.Run{ID: "7", Status: model.Published}, want: "*can upload candidate runs only"},
		"a candidate token adding":     {by: pullRequests, run: main, results: results{result(2, 1)}, want: "*can add to candidate runs only"},
		"a candidate with no name":     {by: pullRequests, run: model.Run{ID: "2026-01-02"}, want: "*a run of its own"},

		"evals list their run at the first one's date": {
			run: model.Run{ID: "7"}, other: model.Upload{Evals: []*model.Eval{{Date: day(4)}, {Date: day(3)}}},
			want: "1 added, 1 unchanged; run 7 published replace day 3",
		},
		"equal job counts of one file are separate": {other: model.Upload{JobCounts: [][]model.JobCount{{count, count}, {count, count}}}, want: "1 added, 3 unchanged; resend job_counts [3]"},
		"job counts by a candidate token":           {by: pullRequests, other: model.Upload{JobCounts: [][]model.JobCount{{count, count}}}, want: "*published at once"},
		"a changelog":                               {other: model.Upload{Changelog: model.Changelog{Shared: entries}}, want: "1 added, 1 unchanged; resend changelog [4]"},
		"a changelog by a candidate token":          {by: pullRequests, other: model.Upload{Changelog: model.Changelog{Shared: entries}}, want: "*name a candidate run"},
		"a changelog makes no run": {
			other: model.Upload{Changelog: model.Changelog{Run: &model.Run{ID: "7"}, Own: entries}}, want: "2 added, 0 unchanged; changelog_without_run",
		},
	} {
		upload, before := c.other, stored()
		if c.run.ID != "" {
			upload.Runs = []*model.Run{&c.run}
		}
		for _, r := range c.results {
			upload.Results = append(upload.Results, new(*r))
			upload.Results[len(upload.Results)-1].Run = &c.run
		}
		for _, e := range upload.Evals {
			e.Run, e.Series = &c.run, b200.Evaluated()
		}
		got := describe(ingest.PlanUpload(ingest.Upload{Upload: &upload, ID: 9, By: cmp.Or(c.by, publisher), Now: day(20)}, before))
		if part, isError := strings.CutPrefix(c.want, "*"); got != c.want && (!isError || !strings.Contains(got, part)) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if !slices.EqualFunc(before.Results, stored().Results, func(a, b *model.Result) bool { return a.Attempt == b.Attempt && a.Withdrawn == b.Withdrawn }) {
			t.Errorf("%s: planning changed the stored results", name)
		}
	}
}
