package analysis

import (
	"cmp"
	"math"
	"slices"

	"paretoboard/internal/frontier"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// SeriesVerdict is how one series came out of a comparison. The list of runs, the feed and comparisons all show this.
type SeriesVerdict struct {
	model.Series
	Verdict frontier.Verdict `json:"verdict" enum:"regressed,mixed,incomparable,improved,new,unchanged"`
	// Summary is filled in by the report.
	Summary  string `json:"summary" doc:"All of the below in one sentence."`
	Narrowed bool   `json:"narrowed"`
	// AllFailed is true where no job of the run succeeded. The verdict is then incomparable.
	AllFailed bool `json:"all_failed"`

	Performance  judge.Answer  `json:"performance" enum:"faster,slower,mixed,same,unknown" doc:"Whether the points measured again moved by more than noise."`
	PairedPoints int           `json:"paired_points" doc:"The points that were measured again."`
	PairedChange *float64      `json:"paired_change" doc:"Their median change in throughput."`
	SpeedChange  *float64      `json:"speed_change" doc:"The same, with the change in interactivity for each point where that doesn't bear it out, as in a stall."`
	Latency      judge.Answer  `json:"latency" enum:"better,worse,mixed,same,unknown" doc:"Whether their p99 TTFT or p99 TPOT moved."`
	TTFTChange   *float64      `json:"ttft_p99_change" doc:"The change that most of them show."`
	TPOTChange   *float64      `json:"tpot_p99_change"`
	Limits       judge.Limits  `json:"limits" doc:"The least changes that counted."`
	Shifts       []model.Shift `json:"shifts" doc:"The moves that reached their limits."`

	Sweep         judge.Answer   `json:"sweep" enum:"better,worse,mixed,same" doc:"What adding and dropping points did to the frontier."`
	AddedPoints   int            `json:"added_points"`
	DroppedPoints int            `json:"dropped_points"`
	SweepEffects  []judge.Effect `json:"sweep_effects"`
	// Estimated is nil unless too few points were measured again.
	Estimated *EstimatedVerdict `json:"estimated" doc:"What the frontiers say, where too few points were measured again, so that they decide."`

	AccuracyFell  bool       `json:"accuracy_fell" doc:"Whether any task fell against the series' own base."`
	AccuracyFalls []TaskFall `json:"accuracy_falls"`
}

// EstimatedVerdict is what two frontiers say.
type EstimatedVerdict struct {
	Verdict frontier.Verdict `json:"verdict"`
	Effects []judge.Effect   `json:"effects" doc:"None where they have no range in common."`
}

// TaskFall is a fall in the score of a task.
type TaskFall struct {
	Task string  `json:"task"`
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// NewSeriesVerdict describes a judgement that was made with some options. layouts holds those of its shifts.
func NewSeriesVerdict(series model.Series, j *judge.Judgement, o judge.Options, layouts map[int32]model.Layout) SeriesVerdict {
	v := SeriesVerdict{
		Series: series, Verdict: j.Verdict, Narrowed: j.Narrowed,
		Performance: j.Performance, PairedPoints: len(j.Pairs), Latency: j.Latency, Limits: j.Limits,
		Sweep: j.Sweep, AddedPoints: j.Added, DroppedPoints: j.Dropped, SweepEffects: j.Effects,
	}
	median := func(measure judge.Measure) *float64 {
		if shift := j.Pairs.Shift(measure); shift.Points > 0 {
			return new(shift.Change())
		}
		return nil
	}
	if change, ok := j.Pairs.Change(judge.Throughput); ok {
		v.PairedChange, v.SpeedChange, v.TTFTChange, v.TPOTChange = &change, median(judge.Speed), median(judge.TTFT), median(judge.TPOT)
	}
	for _, shift := range j.Shifts {
		v.Shifts = append(v.Shifts, shift.Describe(layouts))
	}
	if j.Frontiers != nil {
		v.Estimated = &EstimatedVerdict{j.Frontiers.Verdict, judge.EffectsOf(*j.Frontiers, o.FrontierThreshold())}
	}
	return v
}

// SetFalls completes the verdict with the tasks on which the series' accuracy fell.
func (v *SeriesVerdict) SetFalls(falls []TaskFall) {
	if v.AccuracyFell, v.AccuracyFalls = len(falls) > 0, falls; !v.AllFailed {
		v.Verdict = judge.WithAccuracy(v.Verdict, v.AccuracyFell)
	}
}

// Falls holds the falls in accuracy of some series, which have no workload.
type Falls map[model.Series][]TaskFall

// FallsOf gathers the falls on a board.
func FallsOf(board quality.Board) Falls {
	falls := Falls{}
	for _, a := range board {
		if a.Fall != nil {
			falls[a.Series] = append(falls[a.Series], TaskFall{a.Task, a.Fall.From.Value, a.Fall.To.Value})
		}
	}
	return falls
}

// SeemsSlower reports whether the points that were measured again are slower. Where too few were, it is whether the
// frontier is worse, unless those few show that the speed is not to blame.
func (v *SeriesVerdict) SeemsSlower() bool {
	if v.Estimated == nil {
		return v.Performance.Bad()
	}
	return v.Estimated.Verdict.Worse() && (v.PairedPoints == 0 || min(*v.PairedChange, *v.SpeedChange) <= -v.Limits.Speed)
}

// Compare puts first the series that most needs attention.
func (v *SeriesVerdict) Compare(other *SeriesVerdict) int {
	return cmp.Or(v.rank()-other.rank(), cmp.Compare(other.weight(), v.weight()), v.Series.Compare(other.Series))
}

// weight orders the series of one verdict: a fall in accuracy first, and then by the largest move that counts.
func (v *SeriesVerdict) weight() (weight float64) {
	for _, shift := range v.Shifts {
		size := math.Abs(math.Log1p(shift.Change))
		if shift.IsLatency() {
			size /= 10 // a tail moves about ten times as readily
		}
		weight = max(weight, size)
	}
	for _, effect := range slices.Concat(v.SweepEffects, cmp.Or(v.Estimated, &EstimatedVerdict{}).Effects) {
		weight = max(weight, math.Abs(math.Log1p(effect.Change))/3) // a frontier amplifies about threefold
	}
	if v.AccuracyFell {
		return math.Inf(1)
	}
	return weight
}

func (v *SeriesVerdict) rank() int {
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
	Narrowed     int `json:"narrowed"`
	AccuracyFell int `json:"accuracy_fell" doc:"Evaluated series, with results or without, in which a task fell."`
}

// Add counts a series that has a curve.
func (c *VerdictCounts) Add(verdict frontier.Verdict, narrowed bool) {
	*c.counter(verdict)++
	if narrowed {
		c.Narrowed++
	}
}

// Of returns the number of series with a verdict.
func (c *VerdictCounts) Of(verdict frontier.Verdict) int { return *c.counter(verdict) }

func (c *VerdictCounts) counter(verdict frontier.Verdict) *int {
	switch verdict {
	case frontier.Regressed:
		return &c.Regressed
	case frontier.Mixed:
		return &c.Mixed
	case frontier.Improved:
		return &c.Improved
	case frontier.New:
		return &c.New
	case frontier.Unchanged:
		return &c.Unchanged
	default:
		return &c.Incomparable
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

// Measured counts the series whose frontier could be compared with a base.
func (c *VerdictCounts) Measured() int { return c.Regressed + c.Mixed + c.Improved + c.Unchanged }
