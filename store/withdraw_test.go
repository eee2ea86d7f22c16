package store_test

import (
	"testing"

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
