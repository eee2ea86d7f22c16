package store_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

func TestWithdrawingTakesBackResultsAndADate(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.upload(runOn("1", "2026-01-01"), measured(4, 100))
	f.upload(runOn("2", "2026-02-01"), measured(4, 110))
	typo := f.upload(runOn("2", "2025-02-01"), measured(4, 110), measured(8, 200))
	f.wantChart("vllm 4:100")

	if first, second := f.withdraw(typo), f.withdraw(typo); first != 1 || second != 0 {
		t.Errorf("withdrew %d results and then %d, want 1 and 0", first, second)
	}
	f.wantChart("vllm 4:110")
	if stored := f.list(store.Listing{Run: "2"}); len(stored) != 2 || !stored[1].Withdrawn {
		t.Errorf("the withdrawn result is not on record: %v", stored)
	}

	again := f.upload(runOn("2", "2026-02-01"), measured(8, 200))
	wantCounts(t, again, 1, 0, 0)
	f.wantChart("vllm 4:110 8:200")
	f.withdraw(typo)
	f.wantChart("vllm 4:110 8:200")
	f.withdraw(again)
	f.wantChart("vllm 4:110")

	_, err := f.Withdraw(t.Context(), model.Token{Scope: model.ScopeCandidate}, 1)
	wantKind(t, err, model.Forbidden, "scope publish")
	_, err = f.Withdraw(t.Context(), storetest.Admin, 99)
	wantKind(t, err, model.NotFound, "no upload 99")
}

func TestWithdrawingTheOnlyDateOfARunLeavesTheTimeOfItsFirstUpload(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.upload(runOn("1", "2020-01-01"), measured(4, 100))
	f.upload(model.Run{ID: "2"}, measured(4, 110))
	typo := f.upload(runOn("2", "2002-02-01"), measured(8, 200))
	f.wantChart("vllm 4:100")
	f.withdraw(typo)
	f.wantChart("vllm 4:110")
}

func TestWithdrawingTakesBackAnAttempt(t *testing.T) {
	t.Parallel()
	f := open(t)
	attempt := func(number int, throughput float64) *model.Receipt {
		r := measured(4, throughput)
		r.Attempt = number
		return f.upload(runOn("1", "2026-01-01"), r)
	}
	attempt(1, 100)
	attempt(2, 200)
	third, typo := attempt(3, 100), attempt(44, 100)
	attempt(4, 400)
	f.wantChart("vllm 4:100")
	fifth := attempt(5, 400)
	f.withdraw(typo)
	f.withdraw(fifth)
	f.wantChart("vllm 4:400")
	f.withdraw(third)
	if stored := f.list(store.Listing{All: true}); stored[0].Attempt != 1 || stored[0].Withdrawn || stored[2].Attempt != 4 {
		t.Errorf("the attempts are %d and %d, want 1 and 4 again", stored[0].Attempt, stored[2].Attempt)
	}
}

func TestAnUploadWithNoDateDoesNotInheritAWithdrawnOne(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.upload(runOn("1", "2020-01-01"), measured(4, 100))
	f.withdraw(f.upload(runOn("2", "2002-02-01"), measured(4, 110)))
	wantWarnings(t, f.upload(model.Run{ID: "2"}, measured(4, 110)), "no_date")
	f.wantChart("vllm 4:110")
}

// mixedUploads adds to random uploads all else that they can share or disagree on.
func mixedUploads(random *rand.Rand, name string, seed int) []*model.Upload {
	uploads := randomUploads(random, name)
	for _, u := range uploads {
		run := u.Runs[0]
		run.Commit = []string{"", "a", "b"}[random.IntN(3)]
		for _, r := range u.Results {
			r.Recipe.Image = []string{"", "", "a", "b"}[random.IntN(4)]
			if random.IntN(12) == 0 {
				r.Extras = []model.Extra{{Name: "hits", Value: 1}}
			}
		}
		for range random.IntN(3) {
			u.Evals = append(u.Evals, &model.Eval{
				Run: run, Attempt: 1 + random.IntN(2), Date: day(random.IntN(2)), Series: u.Results[0].Series.Evaluated(), Task: "gsm8k",
				Score: model.Score{Value: 0.5},
			})
		}
		count := model.JobCount{Hardware: name, Date: day(seed), Succeeded: random.IntN(2), Total: 1}
		u.JobCounts = [][]model.JobCount{slices.Repeat([]model.JobCount{count}, random.IntN(3))}
		u.Changelog.Own = []model.ChangelogEntry{{Description: []string{strconv.Itoa(random.IntN(2))}}}
	}
	return uploads
}

// state describes all that is shown of a model and its runs, but for ids and withdrawn results.
func (f fixture) state(name string) (lines []string) {
	ctx, filter := f.t.Context(), model.Filter{Models: []string{name}}
	add := func(values ...any) { lines = append(lines, fmt.Sprintln(values...)) }
	describe := func(r *model.Result) string {
		return fmt.Sprint(r.Run.ID, r.Series, r.Concurrency, r.Attempt, throughputOf(r), r.Recipe, r.Extras, r.Failed)
	}
	for _, r := range f.list(store.Listing{Filter: filter, All: true}) {
		if !r.Withdrawn {
			add("result", describe(r))
		}
	}
	for n := range days {
		for _, c := range f.curves(model.Filter{Models: filter.Models, AsOf: day(n)}) {
			for _, point := range c.Points {
				add("day", n, c.Run.ID, c.Narrowed, describe(point.Result), len(point.Repeats))
			}
		}
	}
	f.read(func(s *store.Snapshot) error {
		add("columns", s.ExtraNames(store.Listing{Filter: filter}))
		runs, _, err := s.Runs(ctx, store.RunListing{Limit: 1000})
		f.must(err)
		for _, run := range runs {
			if strings.HasPrefix(run.ID, name) {
				add("run", *run.Run, run.Results, run.Failed, run.Verdicts, run.Hardware)
				entries, err := s.Changelog(ctx, run.ID)
				f.must(err)
				for _, entry := range entries {
					add("entry", entry)
				}
			}
		}
		f.must(s.VisitEvals(ctx, store.EvalListing{Filter: filter, All: true}, func(e *model.Eval) error {
			add("eval", e.Run.ID, e.Series, e.Attempt, e.Date)
			return nil
		}))
		counts, err := s.JobCounts(ctx, model.Filter{Hardware: []string{name}})
		add("job counts", counts)
		return err
	})
	slices.Sort(lines)
	return lines
}

func TestAfterAWithdrawalAllIsAsIfTheUploadHadNeverBeenSent(t *testing.T) {
	t.Parallel()
	withdrawing, neverSent := open(t), open(t)
	for seed := range 15 {
		random, name := rand.New(rand.NewPCG(uint64(seed), 2)), fmt.Sprintf("seed%d-", seed)
		uploads := mixedUploads(random, name, seed)
		var mistakes []*model.Receipt
		for _, upload := range slices.Concat(uploads, uploads[:4]) {
			if receipt := withdrawing.send(upload); random.IntN(3) == 0 {
				mistakes = append(mistakes, receipt)
			} else {
				neverSent.send(upload)
			}
			if len(mistakes) > 0 && random.IntN(6) == 0 {
				withdrawing.withdraw(mistakes[0])
			}
		}
		random.Shuffle(len(mistakes), func(i, j int) { mistakes[i], mistakes[j] = mistakes[j], mistakes[i] })
		for _, mistake := range mistakes {
			withdrawing.withdraw(mistake)
		}
		if diff := cmp.Diff(neverSent.state(name), withdrawing.state(name)); diff != "" {
			t.Fatalf("seed %d (-never sent +withdrawn):\n%s", seed, diff)
		}
	}
}

func TestARunWhoseUploadsAreAllWithdrawnStartsAgain(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.withdraw(f.upload(model.Run{ID: "pr", Mode: model.Append}, measured(4, 100)))
	f.upload(model.Run{ID: "pr", Mode: model.Replace, Status: model.Candidate}, measured(4, 100))
	f.wantChart()
}
