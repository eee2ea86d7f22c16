package upgrade

import (
	"testing"

	"paretoboard/store"
	"paretoboard/web"
)

// Another module can't name an internal type, but it can pass on a value of one. This file imports none, and must go on compiling.
var _ = []any{web.AccountPage(web.Frame{}), web.PlansPage(web.Frame{}, nil), web.HistoryMetrics}

// checkNames reads a release's database as a program written against that release would.
func checkNames(t *testing.T, st *store.Store) {
	t.Helper()
	ctx, filter := t.Context(), web.Selection{}.Filter
	tokens, err := st.Tokens(ctx)
	must(t, err)
	if len(tokens) != 1 || tokens[0].Name != "nightly" {
		t.Fatalf("the tokens are %v, want nightly", tokens)
	}
	_ = web.Frame{Token: &tokens[0]}
	must(t, st.Read(ctx, func(s *store.Snapshot) error {
		evals, err := s.Evals(ctx, filter)
		must(t, err)
		if len(evals) != 1 || evals[0].Task != "gsm8k" {
			t.Errorf("the evals are %v, want one of gsm8k", evals)
		}
		runs, _, err := s.Runs(ctx, store.RunListing{Limit: 10})
		must(t, err)
		verdicts, err := s.Verdicts(ctx, runs, filter)
		must(t, err)
		_, err = web.Feed(web.Selection{}, nil, verdicts)
		return err
	}))
}
