package analysis

import (
	"math"
	"slices"
	"time"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
	"paretoboard/internal/parallel"
)

// History is one series read at a target after each of its published runs, or the best of one GPU's series after each
// of theirs. One pricing serves all dates, so a change in cost is a change in the software and never in the market.
type History struct {
	// Series is that of the latest step.
	Series model.Series
	// Steps are oldest first, and there is at least one.
	Steps []Step
}

// Step is the curve that stood after a run. In the history of a GPU, its Run may have left that curve as it was.
type Step struct {
	Estimate
	// MadeBy is the run that made the curve.
	MadeBy *model.Run
	Images []string
	// ImageChanged is true where Images differ from the last that were known before.
	ImageChanged bool
	// RecipeChanged is true where another series than before is the best of its GPU.
	RecipeChanged bool
	// Partial is true where the step is low only because its run measured less than the runs around it.
	Partial bool
	// Latency is the one that was asked for, of the Measured point. It is 0 where it is missing, or none was.
	Latency float64

	marks   curve.Summary
	options *ReadOptions
	// fuller is the throughput that a partial step falls short of.
	fuller float64
}

// Of gives one of the [EstimateMetrics], or else the Latency.
func (s *Step) Of(metric *model.Metric) (float64, bool) {
	if slices.Contains(EstimateMetrics, metric) {
		return s.Estimate.Of(metric)
	}
	return s.Latency, s.Latency > 0
}

// Histories reads outlines, which come by series and then oldest first, at a target interactivity.
func Histories(outlines []curve.Outline, options ReadOptions) []History {
	return parallel.Map(consecutive(outlines, func(o curve.Outline) model.Series { return o.Series }), func(past []curve.Outline) History {
		history := History{Series: past[0].Series, Steps: make([]Step, len(past))}
		var known []string
		for i, outline := range past {
			step := &history.Steps[i]
			*step = Step{Estimate: options.estimateOf(outline), MadeBy: outline.Run, Images: outline.Images, marks: outline.Marks, options: &options}
			if len(step.Images) > 0 {
				step.ImageChanged, known = known != nil && !slices.Equal(known, step.Images), step.Images
			}
		}
		history.markPartial()
		return history
	})
}

const (
	// clearFall is the fall in throughput that a narrow run must show to be called partial.
	clearFall = 0.05
	// leadingSteps is the most runs that a series may take to get to its first full sweep.
	leadingSteps = 10
)

// markPartial compares the first steps with those that follow, and each later one with the last full one before it.
func (h History) markPartial() {
	var full *Step
	narrow := false
	for i := range h.Steps {
		step := &h.Steps[i]
		narrow = narrow || step.Narrowed
		switch {
		case !step.Reaches():
			continue
		case full == nil:
			for j := i + 1; j < min(len(h.Steps), leadingSteps+1); j++ {
				step.Partial = step.Partial || step.muchSmaller(&h.Steps[j]) && step.fallsShortOf(&h.Steps[j])
			}
		case (narrow || step.muchSmaller(full)) && step.fallsShortOf(full):
			step.Partial, step.fuller = true, full.Y
		}
		if !step.Partial {
			full, narrow = step, false
		}
	}
}

// muchSmaller reports whether the step has under half the points of another, or stops short of a target that the other spans.
func (s *Step) muchSmaller(other *Step) bool {
	return 2*s.Points < other.Points || s.AtLeast && (!other.AtLeast || s.Measured.X > other.Measured.X && s.Points < other.Points)
}

// fallsShortOf reports whether the step is clearly below another, while the jobs that both ran show under half of that fall.
func (s *Step) fallsShortOf(other *Step) bool {
	if s.Y > (1-clearFall)*other.Y || s.sameJobs(other) {
		return false
	}
	ratio, ok := s.overSameJobs(other)
	return !ok || ratio > math.Sqrt(s.Y/other.Y)
}

func (s *Step) sameJobs(other *Step) bool {
	return slices.Equal(jobsOf(s.marks), jobsOf(other.marks))
}

func jobsOf(marks curve.Summary) []int64 {
	jobs := make([]int64, len(marks))
	for i, mark := range marks {
		jobs[i] = mark.Job
	}
	slices.Sort(jobs)
	return slices.Compact(jobs)
}

// overSameJobs divides the step's throughput by another's, with both read from only the jobs that both ran.
func (s *Step) overSameJobs(other *Step) (float64, bool) {
	read := func(marks, theirs curve.Summary) float64 {
		jobs := jobsOf(theirs)
		shared := slices.DeleteFunc(slices.Clone(marks), func(mark curve.Mark) bool {
			_, found := slices.BinarySearch(jobs, mark.Job)
			return !found
		})
		estimator := shared.Estimator(s.options.Rule)
		return estimator.At(s.options.Target).Y
	}
	ours, theirs := read(s.marks, other.marks), read(other.marks, s.marks)
	return finite(ours/theirs, ours > 0)
}

// ChangeSince is the step's throughput over that of an earlier one, minus 1. Where the two ran different jobs, and one
// is partial or the change is within their intervals, it is read from the jobs that both ran.
func (s *Step) ChangeSince(earlier *Step) (float64, bool) {
	if !s.Reaches() || !earlier.Reaches() {
		return 0, false
	}
	partial := s.Partial || earlier.Partial
	if s.Series == earlier.Series && (partial || s.Over(earlier.Estimate.Estimate).TooClose()) && !s.sameJobs(earlier) {
		if ratio, ok := s.overSameJobs(earlier); ok || partial {
			return ratio - 1, ok
		}
	}
	return finite(s.Y/earlier.Y-1, !partial || s.Series == earlier.Series)
}

// Change is [Step.ChangeSince] the step before.
func (h History) Change(i int) (float64, bool) {
	if i == 0 {
		return 0, false
	}
	return h.Steps[i].ChangeSince(&h.Steps[i-1])
}

// First is the earliest step that reaches the target and isn't partial. Failing that it is a partial one, or nil.
func (h History) First() (first *Step) {
	for i := range h.Steps {
		switch step := &h.Steps[i]; {
		case step.Reaches() && !step.Partial:
			return step
		case step.Reaches() && first == nil:
			first = step
		}
	}
	return first
}

// Latest is the last step, whether or not it reaches the target: an older number must not pass for the present one.
func (h History) Latest() *Step { return &h.Steps[len(h.Steps)-1] }

// Gain is the change from the first step to the latest. There is none unless those are two curves with a number.
func (h History) Gain() (float64, bool) {
	first, latest := h.First(), h.Latest()
	if first == nil || first.MadeBy.ID == latest.MadeBy.ID && first.Series == latest.Series {
		return 0, false
	}
	return latest.ChangeSince(first)
}

// Since drops the steps that were replaced before a time, so that the first is the one that stood then.
func (h History) Since(from time.Time) History {
	for len(h.Steps) > 1 && h.Steps[1].Run.Date.Before(from) {
		h.Steps = h.Steps[1:]
	}
	return h
}

// Compare orders histories as a ranking would their latest steps.
func (h History) Compare(other History) int { return h.Latest().compare(&other.Latest().Estimate) }

// HistoryGroup is the histories of one model and workload, in the order of [History.Compare].
type HistoryGroup struct {
	ModelWorkload
	Histories []History
}

// GroupHistories groups histories, which come in the order of their series, by model and workload.
func GroupHistories(histories []History) []HistoryGroup {
	var groups []HistoryGroup
	for _, group := range consecutive(histories, func(h History) ModelWorkload { return modelWorkloadOf(h.Series) }) {
		groups = append(groups, HistoryGroup{modelWorkloadOf(group[0].Series), slices.SortedFunc(slices.Values(group), History.Compare)})
	}
	return groups
}
