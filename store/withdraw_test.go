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
