package model_test

import (
	"testing"

	"paretoboard/internal/model"
)

func TestDeprecationOfASeries(t *testing.T) {
	all := model.Deprecations{
		{Model: "old", Date: "2026-01-01", Archived: true},
		{Model: "old", Date: "2026-03-01"},
		{Workload: "1k8k", Date: "2026-02-01"},
		{Model: "new", Precision: "int4", Date: "2026-04-01"},
	}
	for series, want := range map[model.Series]model.Day{
		{Model: "old", Workload: "1k1k"}:                    "2026-03-01",
		{Model: "old", Workload: "1k8k"}:                    "2026-02-01",
		{Model: "new", Workload: "1k1k", Precision: "int4"}: "2026-04-01",
		{Model: "new", Workload: "1k1k", Precision: "fp8"}:  "",
	} {
		if got := all.DateFor(series); got != want {
			t.Errorf("%s is deprecated on %q, want %q", series, got, want)
		}
	}
	if d := all.ForModel("new"); d != nil {
		t.Errorf("one precision deprecates the whole model: %+v", d)
	}
}
