package analysis

import (
	"cmp"
	"slices"

	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// SeriesVerdict is how one series came out of a comparison.
type SeriesVerdict struct {
	model.Series
	Verdict frontier.Verdict `json:"verdict" enum:"regressed,mixed,incomparable,improved,new,unchanged"`
	// Change is nil unless the verdict is measurable.
	Change    *float64 `json:"change" doc:"Head over base throughput, minus 1, over the interactivity that both cover."`
	Narrowed  bool     `json:"narrowed"`
	AllFailed bool     `json:"all_failed" doc:"No job succeeded. The verdict is incomparable, and narrowed is true if there is a base."`
}

// Compare puts first the series that most needs a reviewer's eye.
func (v SeriesVerdict) Compare(other SeriesVerdict) int {
	var none float64
	return cmp.Or(v.rank()-other.rank(), cmp.Compare(*cmp.Or(v.Change, &none), *cmp.Or(other.Change, &none)), v.Series.Compare(other.Series))
}

func (v SeriesVerdict) rank() int {
	rank := 2 * slices.Index(frontier.Verdicts, v.Verdict)
	switch {
	case v.AllFailed:
		return -1
	case v.Narrowed: // whatever its verdict, it comes before the incomparable ones
		return min(rank, 2*slices.Index(frontier.Verdicts, frontier.Incomparable)-1)
	default:
		return rank
	}
}

// VerdictCounts counts how the series of a comparison came out.
type VerdictCounts struct {
	Regressed    int `json:"regressed"`
	Mixed        int `json:"mixed"`
	Incomparable int `json:"incomparable"`
	Improved     int `json:"improved"`
	New          int `json:"new"`
	Unchanged    int `json:"unchanged"`
	AllFailed    int `json:"all_failed" doc:"Series in which every job failed. They are counted nowhere else."`
	// Narrowed counts series that have their verdicts too.
	Narrowed int `json:"narrowed"`
}

// Add counts some series that have a curve.
func (t *VerdictCounts) Add(verdict frontier.Verdict, narrowed bool, series int) {
	*t.counter(verdict) += series
	if narrowed {
		t.Narrowed += series
	}
}

// Of returns the number of series with a verdict.
func (t *VerdictCounts) Of(verdict frontier.Verdict) int { return *t.counter(verdict) }

func (t *VerdictCounts) counter(verdict frontier.Verdict) *int {
	switch verdict {
	case frontier.Regressed:
		return &t.Regressed
	case frontier.Mixed:
		return &t.Mixed
	case frontier.Improved:
		return &t.Improved
	case frontier.New:
		return &t.New
	case frontier.Unchanged:
		return &t.Unchanged
	default:
		return &t.Incomparable
	}
}

// RunSummary is a run with what it has in the series of a filter.
type RunSummary struct {
	*model.Run
	Results  int           `json:"results" doc:"Withdrawn results don't count."`
	Failed   int           `json:"failed"`
	Verdicts VerdictCounts `json:"verdicts" doc:"Numbers of series, against the default base at the default threshold."`
	Models   []string      `json:"models"`
	Hardware []string      `json:"hardware"`
}

// Measured counts the series whose frontier could be set against a base.
func (t *VerdictCounts) Measured() int { return t.Regressed + t.Mixed + t.Improved + t.Unchanged }
