package store_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

func wantCounts(t *testing.T, r *model.Receipt, added, unchanged, failed int) {
	t.Helper()
	if r.Added != added || r.Unchanged != unchanged || r.Failed != failed {
		t.Errorf("added %d, unchanged %d, failed %d; want %d, %d, %d", r.Added, r.Unchanged, r.Failed, added, unchanged, failed)
	}
}

func wantWarnings(t *testing.T, r *model.Receipt, codes ...string) {
	t.Helper()
	if !slices.EqualFunc(r.Warnings, codes, func(w model.Warning, code string) bool { return w.Code == code }) {
		t.Errorf("got the warnings %v, want %v", r.Warnings, codes)
	}
}

func TestAResultComesBackAsItWent(t *testing.T) {
	t.Parallel()
	f := open(t)
	r := measured(0, 1234.5678901234567)
	r.Layout, _ = model.Layout{Prefill: model.Pool{TP: 4}, Decode: model.Pool{TP: 8, EP: 8, DPAttention: true, Workers: 2}}.Resolve(true)
	r.Series.Hardware, r.Series.Disagg, r.Series.Variant = "B200-trt", true, "Größer \"x\""
	r.Attempt, r.RequestRate, r.KVOffload, r.Fingerprint = 3, 0.1, "dram", "abc"
	r.Recipe = model.Recipe{Image: "example.com/serve:1", Checkpoint: "acme/model", Flags: "--a '<b>'", Env: "A=1"}
	r.Extras = []model.Extra{{Name: "Huge", Value: 1.7e308}, {Name: "tiny", Value: 5e-324}, {Name: "zero"}}
	r.Metrics.Set(model.MeasuredEnergyOutput, 2)
	r.Metrics.Set(model.RequestsFailed, 0)
	run := model.Run{
		ID: "nightly/7", Date: time.Date(2026, 6, 2, 1, 2, 3, 4000, time.UTC), Status: model.Published, Mode: model.Append,
		Branch: "main", Commit: "c0ffee", URL: "https://example.com/7", PullRequest: "12", Note: "two\nlines",
	}
	f.upload(run, r)

	f.read(func(s *store.Snapshot) error {
		got, uploadedAs, err := s.Result(t.Context(), 1)
		want := *r
		want.ID, want.Upload, want.Run, want.Series.Hardware, want.Series.Variant = 1, 1, &run, "b200", "größer \"x\""
		if diff := cmp.Diff(&want, got, cmp.AllowUnexported(model.Metrics{})); diff != "" || uploadedAs != r.Series {
			t.Errorf("uploaded as %v, and (-want +got):\n%s", uploadedAs, diff)
		}
		if names := s.ExtraNames(store.Listing{}); !slices.Equal(names, []string{"Huge", "tiny", "zero"}) {
			t.Errorf("the extras are named %v", names)
		}
		return err
	})
	wantCounts(t, f.upload(run, r), 0, 1, 0)
}

func TestAFailedRunLeavesTheCurveBeforeIt(t *testing.T) {
	t.Parallel()
	f := open(t)
	failure := &model.Result{Attempt: 1, Series: b200, Point: measured(4, 0).Point, Failed: true}
	f.upload(runOn("1", "2026-01-01"), measured(4, 100))
	wantCounts(t, f.upload(runOn("2", "2026-01-02"), failure), 1, 0, 1)
	f.wantChart("vllm 4:100")
	f.upload(runOn("2", "2026-01-02"), measured(8, 200))
	f.wantChart("vllm 8:200")
}

func TestAThinReportOfAStoredMeasurementIsUnchanged(t *testing.T) {
	t.Parallel()
	f := open(t)
	thin, full := measured(4, 100), measured(4, 100)
	full.Recipe.Image = "example.com/serve:1"
	f.upload(runOn("1", "2026-01-01"), full)
	wantCounts(t, f.upload(runOn("1", "2026-01-01"), thin), 0, 1, 0)

	f.upload(runOn("2", "2026-01-02"), thin)
	wantCounts(t, f.upload(runOn("2", "2026-01-02"), full), 1, 0, 0)
	if point := f.curves(model.Filter{})[0].Points[0]; point.Recipe.Image == "" || len(point.Repeats) > 0 {
		t.Errorf("the point shows image %q and %d repeats, want the fuller result alone", point.Recipe.Image, len(point.Repeats))
	}
}

func TestADryRunStoresNothing(t *testing.T) {
	t.Parallel()
	f := open(t)
	upload := uploadOf(model.Run{ID: "1"}, measured(4, 100), measured(4, 100), measured(8, 200))
	preview, err := f.Upload(t.Context(), storetest.Admin, upload, true)
	f.must(err)
	if stored := f.list(store.Listing{All: true}); len(stored) > 0 {
		t.Fatalf("%d results were stored", len(stored))
	}
	done := f.send(upload)
	wantCounts(t, done, 2, 1, 0)
	if done.Upload != "1" {
		t.Errorf("the first upload has the id %s", done.Upload)
	}
	preview.Upload, preview.DryRun = done.Upload, false
	if diff := cmp.Diff(done, preview); diff != "" {
		t.Errorf("the receipts differ:\n%s", diff)
	}
}

func TestAnUploadNeverChangesAStatusOrANamedMode(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.upload(model.Run{ID: "main", Date: model.Day("2026-02-01").Start(), Mode: model.Replace}, measured(4, 100))
	f.upload(model.Run{ID: "pr", Status: model.Candidate}, measured(4, 900))
	pullRequests := model.Token{Name: "pull requests", Scope: model.ScopeCandidate}

	_, err := f.Upload(t.Context(), pullRequests, uploadOf(model.Run{ID: "main"}, measured(8, 1)), false)
	wantKind(t, err, model.Forbidden, "candidate runs only")

	// A retry is harmless, and changes nothing either: neither the date nor the attempt.
	retried := measured(4, 100)
	retried.Attempt = 2
	receipt, err := f.Upload(t.Context(), pullRequests, uploadOf(runOn("main", "2020-01-01"), retried), false)
	f.must(err)
	wantCounts(t, receipt, 0, 1, 0)
	if stored := f.list(store.Listing{All: true}); len(stored) != 2 || stored[0].Attempt != 1 || stored[0].Run.Date.Year() != 2026 {
		t.Errorf("%d results are stored, and the first is attempt %d of %+v", len(stored), stored[0].Attempt, stored[0].Run)
	}
	f.wantChart("vllm 4:100")
}

func TestWarningsOfCurves(t *testing.T) {
	t.Parallel()
	f := open(t)
	wantWarnings(t, f.upload(runOn("1", "2026-01-01"), measured(4, 100), measured(64, 900)))
	wantWarnings(t, f.upload(runOn("2", "2026-01-02"), measured(4, 100)), "narrowed")

	served := func(concurrency int, image, flags string) *model.Result {
		r := measured(concurrency, 100*float64(concurrency))
		r.Series.Hardware, r.Recipe, r.Fingerprint = "h200", model.Recipe{Image: image, Flags: flags}, flags
		return r
	}
	wantWarnings(t, f.upload(runOn("2026-02-01", "2026-02-01"), served(4, "a", "--seqs 4"), served(4, "a", "--eager")))
	wantWarnings(t, f.upload(runOn("2026-02-01", "2026-02-01"), served(8, "a", "--seqs 8")))
	wantWarnings(t, f.upload(runOn("2026-02-02", "2026-02-02"), served(8, "a", "--seqs 8")))
	wantWarnings(t, f.upload(runOn("2026-02-03", "2026-02-03"), served(8, "a", "--seqs 8 --eager")), "mixed_recipes")
	wantWarnings(t, f.upload(runOn("2026-02-04", "2026-02-04"), served(16, "b", "")), "mixed_recipes")
}

func TestTwoImagesBothStandAndAreInherited(t *testing.T) {
	t.Parallel()
	f := open(t)
	slow, fast := measured(4, 100), measured(4, 133)
	slow.Recipe.Image, fast.Recipe.Image = "a", "b"
	f.upload(runOn("2026-02-01", "2026-02-01"), fast)
	if receipt := f.upload(runOn("2026-02-01", "2026-02-01"), slow, slow); receipt.Series[0].Results != 1 {
		t.Errorf("the receipt counts %d results in the series, want 1", receipt.Series[0].Results)
	}
	f.upload(runOn("2026-02-02", "2026-02-02"), measured(8, 200))
	f.wantChart("vllm 4:100 4:133 8:200")
}
