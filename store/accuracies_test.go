package store_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
	"paretoboard/internal/quality"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// randomEvals is an upload to one of a few runs. Its scores fall and recover, and its dates may be missing or span other runs.
func randomEvals(random *rand.Rand, name string) *model.Upload {
	n := random.IntN(7)
	run := model.Run{ID: name + strconv.Itoa(n), Date: day(n - random.IntN(2)*random.IntN(3))}
	if n%3 == 2 {
		run.Status = model.Candidate
	}
	upload := uploadOf(run)
	if random.IntN(3) == 0 {
		upload = uploadOf(run, measured(4, 100))
	}
	for range 1 + random.IntN(6) {
		series := b200.Evaluated()
		series.Model, series.Framework = name, []string{"vllm", "vllm", name + "typo"}[random.IntN(3)]
		upload.Evals = append(upload.Evals, &model.Eval{
			Run: upload.Runs[0], Attempt: 1 + random.IntN(2), Series: series, Task: []string{"a", "a", "B"}[random.IntN(3)],
			Date: []time.Time{{}, day(n), day(n), day(random.IntN(7))}[random.IntN(4)], Concurrency: random.IntN(2),
			Score: model.Score{Value: []float64{0.9, 0.9, 0.7, 0.4}[random.IntN(4)], SE: 0.01},
		})
	}
	return upload
}

// randomEvalWrite makes any of the writes that bear on accuracy. It doesn't mind a refusal.
func (f fixture) randomEvalWrite(random *rand.Rand, name string, receipts *[]*model.Receipt) {
	ctx, run := f.t.Context(), name+strconv.Itoa(random.IntN(7))
	var err error
	switch n := random.IntN(14); {
	case n == 0 && len(*receipts) > 0, n == 1 && len(*receipts) > 0:
		f.withdraw((*receipts)[random.IntN(len(*receipts))])
	case n == 2:
		_, err = f.Retract(ctx, storetest.Admin, run, "wrong")
	case n == 3:
		_, err = f.Unretract(ctx, storetest.Admin, run)
	case n == 4:
		_, err = f.Publish(ctx, storetest.Admin, name+"2", true)
	case n == 5:
		if f.RemoveAlias(ctx, storetest.Admin, model.DimFramework, name+"typo") != nil {
			_, err = f.AddAlias(ctx, storetest.Admin, model.DimFramework, name+"typo", "vllm")
		}
	default:
		var receipt *model.Receipt
		if receipt, err = f.Upload(ctx, storetest.Admin, randomEvals(random, name), false); err == nil {
			*receipts = append(*receipts, receipt)
		}
	}
	if _, refused := errors.AsType[*model.Error](err); !refused {
		f.must(err)
	}
}

func (f fixture) evals(s *store.Snapshot, listing store.EvalListing) (evals []*model.Eval) {
	f.t.Helper()
	f.must(s.VisitEvals(f.t.Context(), listing, func(e *model.Eval) error {
		evals = append(evals, e)
		return nil
	}))
	return evals
}

// expectedAccuracy works from all the evals at once.
type expectedAccuracy struct {
	current quality.Board
	byRun   map[string]quality.Board
	changes []quality.Change
}

func expectAccuracy(evals []*model.Eval) expectedAccuracy {
	groups := map[model.EvalPoint][]*model.Eval{}
	for _, e := range evals {
		key := model.EvalPoint{Run: e.Run.ID, Series: e.Series, Task: e.Task}
		groups[key] = append(groups[key], e)
	}
	byTask := map[model.EvalPoint][]*quality.Accuracy{}
	for key, group := range groups {
		key.Run = ""
		byTask[key] = append(byTask[key], quality.Summarize(group))
	}

	want := expectedAccuracy{byRun: map[string]quality.Board{}}
	var histories []*quality.History
	for all := range maps.Values(byTask) {
		slices.SortFunc(all, (*quality.Accuracy).Compare)
		published := slices.DeleteFunc(slices.Clone(all), func(a *quality.Accuracy) bool { return a.Run.Status != model.Published })
		history := &quality.History{}
		for _, a := range published {
			want.changes = append(want.changes, history.Add(a)...)
		}
		histories, want.changes = append(histories, history), append(want.changes, history.Open...)
		for _, a := range all {
			own := *a
			own.SetDefaultBase(published)
			want.byRun[a.Run.ID] = quality.NewBoard(append(want.byRun[a.Run.ID], &own))
		}
	}
	want.current = quality.Current(histories)
	for _, board := range want.byRun {
		board.TestAgainst(want.current)
	}
	return want
}

func describeBoard(board quality.Board) (lines []string) {
	for _, a := range board {
		line := fmt.Sprint(a.Series, a.Task, " run ", a.Run.ID, a.Date, a.Score, len(a.Evals), a.Peers, a.Typical, a.Margin, a.Low)
		if a.Base != nil {
			line += fmt.Sprint(" base ", a.Base.Run.ID, a.Base.Score)
		}
		if a.Fall != nil {
			line += fmt.Sprint(" fell from ", a.Fall.Base.Run.ID, a.Fall.From, a.Fall.To)
		}
		lines = append(lines, line)
	}
	return lines
}

// checkAccuracy holds the stored answers at a date to those that follow from all the evals.
func (f fixture) checkAccuracy(filter model.Filter) (want expectedAccuracy) {
	f.t.Helper()
	f.read(func(s *store.Snapshot) error {
		want = expectAccuracy(f.evals(s, store.EvalListing{Filter: filter, All: true}))
		got, err := s.CurrentAccuracy(f.t.Context(), filter)
		f.must(err)
		if diff := cmp.Diff(describeBoard(want.current), describeBoard(got)); diff != "" {
			f.t.Fatalf("%v as of %v (-want +got):\n%s", filter.Models, filter.AsOf, diff)
		}
		for run, board := range want.byRun {
			got, err := s.RunAccuracy(f.t.Context(), run, filter)
			f.must(err)
			if diff := cmp.Diff(describeBoard(board), describeBoard(got)); diff != "" {
				f.t.Fatalf("run %s as of %v (-want +got):\n%s", run, filter.AsOf, diff)
			}
		}
		return nil
	})
	return want
}

func TestStoredAccuracyFollowsFromTheEvalsAfterAnyWrites(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	f := openOn(t, url)
	var wantChanges []string
	states := map[model.ChangeState]bool{}
	for seed := range 6 {
		random, name := rand.New(rand.NewPCG(uint64(seed), 4)), fmt.Sprintf("seed%d-", seed)
		var receipts []*model.Receipt
		for step := range 32 {
			if f.randomEvalWrite(random, name, &receipts); step%4 == 3 {
				f.checkAccuracy(model.Filter{Models: []string{name}, AsOf: day(random.IntN(7))})
			}
		}
		for _, c := range f.checkAccuracy(model.Filter{Models: []string{name}}).changes {
			words := []string{model.ChangeID(c.Series, c.Run.ID, model.Accuracy, c.Task), string(c.State())}
			for _, run := range []*model.Run{c.Run, c.Fall.Base.Run, c.ConfirmedBy, c.RecoveredBy} {
				if run != nil {
					words = append(words, run.ID)
				}
			}
			wantChanges, states[c.State()] = append(wantChanges, strings.Join(words, " ")), true
		}
	}
	gotChanges := queryTexts(t, url, `
		SELECT concat_ws(' ', id, state, (SELECT name FROM runs WHERE id = run_id), (SELECT name FROM runs WHERE id = base_run_id),
			(SELECT name FROM runs WHERE id = confirmed_by), (SELECT name FROM runs WHERE id = recovered_by))
		FROM changes WHERE kind = 'accuracy'`)
	if diff := cmp.Diff(slices.Sorted(slices.Values(wantChanges)), slices.Sorted(slices.Values(gotChanges))); diff != "" || len(states) < 3 {
		t.Errorf("the changes have the states %v (-want +got):\n%s", states, diff)
	}

	const derived = `SELECT accuracies::text FROM accuracies UNION ALL SELECT changes::text FROM changes ORDER BY 1`
	want := queryTexts(t, url, derived)
	queryTexts(t, url, `UPDATE accuracies SET base_run_id = 0, open_falls = NULL`)
	queryTexts(t, url, `UPDATE revision SET rules = 0`)
	openOn(t, url)
	if diff := cmp.Diff(want, queryTexts(t, url, derived)); diff != "" {
		t.Errorf("(-kept by writes +rebuilt):\n%s", diff)
	}
}

// uploadNights uploads runs that each evaluate two series on two tasks. Its evals are spread over some days from the run's.
func (f fixture) uploadNights(from, to, spread int) *model.Receipt {
	f.t.Helper()
	upload := &model.Upload{}
	for n := from; n < to; n++ {
		run := &model.Run{ID: strconv.Itoa(n), Date: day(n)}
		upload.Runs = append(upload.Runs, run)
		for i := range 8 {
			series := b200.Evaluated()
			series.Variant = strconv.Itoa(i % 2)
			upload.Evals = append(upload.Evals, &model.Eval{
				Run: run, Attempt: 1, Date: day(n + i*n%spread), Series: series, Task: []string{"a", "B"}[i/2%2], Concurrency: i,
				Score: model.Score{Value: 0.9, SE: 0.01},
			})
		}
	}
	return f.send(upload)
}

func TestTheLatestAccuracyNeedsNoEarlierHistory(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	f := openOn(t, url)
	f.uploadNights(0, 100, 1)
	f.uploadNights(100, 101, 1)
	if rewritten := queryTexts(t, url, `SELECT count(*)::text FROM accuracies GROUP BY xmin::text ORDER BY count(*)`); !slices.Equal(rewritten, []string{"4", "400"}) {
		t.Errorf("the uploads wrote %v rows, want 4 and 400", rewritten)
	}
	f.read(func(s *store.Snapshot) error {
		s.Limit(30_000) // a fifth of what the evals take
		_, current := s.CurrentAccuracy(t.Context(), model.Filter{AsOf: day(50)})
		_, ofRun := s.RunAccuracy(t.Context(), "100", model.Filter{})
		return errors.Join(current, ofRun)
	})
}

func TestEvalsAreListedInOrderAcrossBatches(t *testing.T) {
	t.Parallel()
	f := open(t)
	const nights = 300
	f.uploadNights(0, nights, 37)
	ids := func(evals []*model.Eval) (ids []int64) {
		for _, e := range evals {
			ids = append(ids, e.ID)
		}
		return ids
	}
	f.read(func(s *store.Snapshot) error {
		all := f.evals(s, store.EvalListing{})
		if len(all) != 8*nights || !slices.IsSortedFunc(all, (*model.Eval).Compare) {
			t.Fatalf("listed %d evals, want %d in order", len(all), 8*nights)
		}
		for _, at := range []int{0, 599, 1300, len(all) - 1} {
			if rest := f.evals(s, store.EvalListing{After: all[at].ID}); !slices.Equal(ids(rest), ids(all[at+1:])) {
				t.Errorf("after the eval at %d come %d, want the other %d", at, len(rest), len(all)-at-1)
			}
		}
		slices.SortStableFunc(all, func(a, b *model.Eval) int { return b.Date.Compare(a.Date) })
		if newest := f.evals(s, store.EvalListing{NewestFirst: true}); !slices.Equal(ids(newest), ids(all)) {
			t.Errorf("newest first, %d evals are listed in another order", len(newest))
		}
		return nil
	})
}

func TestAListOfEvalsGoesOnAfterOneThatWasWithdrawn(t *testing.T) {
	t.Parallel()
	f := open(t)
	mistake := f.uploadNights(0, 1, 1)
	f.uploadNights(1, 2, 1)
	f.withdraw(mistake)
	f.read(func(s *store.Snapshot) error {
		if rest := f.evals(s, store.EvalListing{After: 1}); len(rest) != 6 {
			t.Errorf("listed %d evals, want all of the second run but its first task's two", len(rest))
		}
		wantKind(t, s.VisitEvals(t.Context(), store.EvalListing{After: 99}, nil), model.Invalid, "99 is no eval")
		return nil
	})
}
