package analysis

import (
	"cmp"
	"math"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/recipe"
)

// Place is a point without its fingerprint, which changes with every flag.
type Place struct {
	Layout      string   `json:"layout"`
	GPUs        int      `json:"gpus"`
	Concurrency *int     `json:"concurrency"`
	RequestRate *float64 `json:"request_rate"`
	KVOffload   *string  `json:"kv_offload"`
}

// PlaceOf returns the place of a result, given its layout as text.
func PlaceOf(r *model.Result, layout string) Place {
	return Place{
		Layout: layout, GPUs: r.Layout.GPUs,
		Concurrency: model.OrNil(r.Concurrency), RequestRate: model.OrNil(r.RequestRate), KVOffload: model.OrNil(r.KVOffload),
	}
}

// PointStatus is what became of a point, in the sweep or on the frontier.
type PointStatus string

// The statuses in the sweep. An inherited point has the very same result in both curves.
const (
	Added     PointStatus = "added"
	Dropped   PointStatus = "dropped"
	Kept      PointStatus = "kept"
	Inherited PointStatus = "inherited"
)

// The statuses on the frontier.
const (
	Entered PointStatus = "entered"
	Left    PointStatus = "left"
	Stayed  PointStatus = "stayed"
	Off     PointStatus = "off"
)

// PointChange is one layout and load in two curves.
type PointChange struct {
	Place
	Settings string      `json:"settings,omitzero" doc:"What sets its recipe apart from the others at this layout and load."`
	Sweep    PointStatus `json:"sweep" enum:"added,dropped,kept,inherited"`
	Frontier PointStatus `json:"frontier" enum:"entered,left,stayed,off"`
	// Base is nil for an added point, and Head for a dropped one.
	Base *Measurement `json:"base"`
	Head *Measurement `json:"head"`
	// The changes are those of a kept point.
	InteractivityChange *float64 `json:"interactivity_change"`
	ThroughputChange    *float64 `json:"throughput_change"`
	TTFTChange          *float64 `json:"ttft_p99_change"`
	TPOTChange          *float64 `json:"tpot_p99_change"`
}

// Measurement is the result that stands for a point.
type Measurement struct {
	ID            int64    `json:"id"`
	Interactivity *float64 `json:"interactivity"`
	Throughput    *float64 `json:"total_tok_s_per_gpu"`
	// Repeats counts the point's measurements. Where there are several, Spread is their lowest and highest throughput.
	Repeats      int         `json:"repeats"`
	Spread       *[2]float64 `json:"spread"`
	Stalled      bool        `json:"stalled,omitzero"`
	LostRequests bool        `json:"lost_requests,omitzero" doc:"Over 5% of its requests failed."`

	onFrontier bool
}

// Outliers counts the jobs that got far worse, where they are too few to move the verdict: those that lost a quarter of
// both throughput and interactivity, and in a series too short to judge its latency those whose tails tripled.
func (s *SeriesComparison) Outliers() (jobs int) {
	if s.Verdict.Worse() {
		return 0
	}
	change := func(c *float64) float64 { return *cmp.Or(c, new(0.0)) }
	for _, p := range s.Points {
		slower := max(change(p.ThroughputChange), change(p.InteractivityChange)) < -0.25
		longer := s.Latency == judge.Unknown && max(change(p.TTFTChange), change(p.TPOTChange)) > 2
		if (slower || longer) && !p.Head.Stalled {
			jobs++
		}
	}
	return jobs
}

// DisagreeingRepeats counts the points that the run measured several times, with throughputs too far apart for noise.
// The usual cause is that two builds were uploaded under one run's id.
func (s *SeriesComparison) DisagreeingRepeats() (points int) {
	for _, p := range s.Points {
		if p.Sweep != Inherited && p.Head != nil && p.Head.Spread != nil && p.Head.Spread[1] > curve.RepeatTolerance*p.Head.Spread[0] {
			points++
		}
	}
	return points
}

// RecipesPerPoint is the most recipes of the run that are paired with one point of the base, as in a sweep of flags.
func (s *SeriesComparison) RecipesPerPoint() (most int) {
	counts := map[*Measurement]int{}
	for _, p := range s.Points {
		if p.Sweep == Kept {
			counts[p.Base]++
			most = max(most, counts[p.Base])
		}
	}
	return most
}

// Job is a result of the head's run.
type Job struct {
	ID int64 `json:"id"`
	Place
}

// FailedJob is a failed result of the head's run.
type FailedJob struct {
	Job
	Attempt   int  `json:"attempt"`
	Recovered bool `json:"recovered" doc:"The run has a successful result at the same layout and load."`
}

func failedJobs(failed []*model.Result, head *curve.Curve) []FailedJob {
	if len(failed) == 0 {
		return nil
	}
	measured := map[model.Point]bool{}
	for _, point := range head.Points {
		if point.Run.ID == head.Run.ID {
			measured[point.Point], measured[point.WithoutFingerprint()] = true, true
		}
	}
	var jobs []FailedJob
	for _, r := range slices.SortedStableFunc(slices.Values(failed), func(a, b *model.Result) int { return a.Compare(b.Point) }) {
		jobs = append(jobs, FailedJob{Job: Job{r.ID, PlaceOf(r, r.Layout.String())}, Attempt: r.Attempt, Recovered: measured[r.Point]})
	}
	return jobs
}

// sweptPoint is a point of one of the two curves.
type sweptPoint struct {
	*model.Result
	measurement *Measurement
}

func sweptPoints(plot curve.Plot) []sweptPoint {
	points, measurements := make([]sweptPoint, len(plot.Points)), make([]Measurement, len(plot.Points))
	placed := plot.Placed // in the order of the points, less those that lack a metric
	for i, point := range plot.Points {
		m := &measurements[i]
		m.ID, m.Repeats, m.Stalled, m.LostRequests = point.ID, 1+len(point.Repeats), point.Stalled(), point.LostRequests()
		if x, ok := plot.Axes.X.Of(&point.Metrics, plot.Costs); ok {
			m.Interactivity = &x
		}
		if y, ok := plot.Axes.Y.Of(&point.Metrics, plot.Costs); ok {
			m.Throughput = &y
		}
		if low, high, ok := point.Spread(plot.Axes.Y, plot.Costs); ok && m.Repeats > 1 {
			m.Spread = &[2]float64{low, high}
		}
		if len(placed) > 0 && placed[0].Result == point.Result {
			m.onFrontier, placed = placed[0].OnFrontier, placed[1:]
		}
		points[i] = sweptPoint{point.Result, m}
	}
	return points
}

// pointChanges lines up the points of two curves, by layout and then by load, and pairs them as a judgement did.
func pointChanges(base, head curve.Plot, j *judge.Judgement) []PointChange {
	m := pointMatcher{pairs: make(map[int64]*judge.Pair, len(j.Pairs))}
	for i := range j.Pairs {
		m.pairs[j.Pairs[i].Head.Result] = &j.Pairs[i]
	}
	m.allMoved = slices.ContainsFunc(j.Shifts, func(s judge.Shift) bool { return s.Measure == judge.Throughput })
	before, after := sweptPoints(base), sweptPoints(head)
	changes := make([]PointChange, 0, max(len(before), len(after)))
	var layout model.Layout
	var layoutText string
	for len(before)+len(after) > 0 {
		next := before
		if len(before) == 0 || len(after) > 0 && after[0].Compare(before[0].Point) < 0 {
			next = after
		}
		first := next[0].Result
		if first.Layout != layout {
			layout, layoutText = first.Layout, first.Layout.String()
		}
		var was, is []sweptPoint
		was, before = cutPlace(before, first.Point)
		is, after = cutPlace(after, first.Point)
		changes = m.appendMatches(changes, PlaceOf(first, layoutText), was, is)
	}
	return changes
}

// cutPlace splits off the leading points that differ from one in nothing but their fingerprints.
func cutPlace(points []sweptPoint, at model.Point) (here, rest []sweptPoint) {
	n := 0
	for n < len(points) && points[n].WithoutFingerprint() == at.WithoutFingerprint() {
		n++
	}
	return points[:n], points[n:]
}

type pointMatcher struct {
	// pairs are by the id of the head's result.
	pairs map[int64]*judge.Pair
	// allMoved is true where the throughput of every job moved, which is no stall.
	allMoved bool
}

// appendMatches adds a row for each point that the head has at one place, and for each of the base's that is left over.
func (m pointMatcher) appendMatches(changes []PointChange, place Place, was, is []sweptPoint) []PointChange {
	byID, byFingerprint := make(map[int64]*Measurement, len(was)), make(map[string]*Measurement, len(was))
	for _, p := range was {
		byID[p.ID], byFingerprint[p.Fingerprint] = p.measurement, p.measurement
	}
	first, used, rows := len(changes), map[*Measurement]bool{}, slices.Clone(is)
	for _, p := range is {
		base, pair := cmp.Or(byID[p.ID], byFingerprint[p.Fingerprint]), m.pairs[p.ID]
		if pair != nil {
			base = byID[pair.Base.Result]
		}
		change := pointChange(place, base, p.measurement)
		if pair != nil {
			m.addMoves(&change, pair)
		}
		changes, used[base] = append(changes, change), true
	}
	countBasesOnce(changes[first:], is, byID, byFingerprint)
	for _, p := range was {
		if !used[p.measurement] {
			changes, rows = append(changes, pointChange(place, p.measurement, nil)), append(rows, p)
		}
	}
	if len(rows) > 1 {
		nameSettings(changes[first:], rows)
	}
	return changes
}

// countBasesOnce leaves a base's place on the frontier to one of the rows that share it: that of its own recipe, or else
// one that is on the frontier. The others can only enter it.
func countBasesOnce(changes []PointChange, is []sweptPoint, byID map[int64]*Measurement, byFingerprint map[string]*Measurement) {
	if len(is) < 2 {
		return
	}
	closeness := func(i int) int {
		switch base := changes[i].Base; {
		case byID[is[i].ID] == base:
			return 3
		case byFingerprint[is[i].Fingerprint] == base:
			return 2
		case is[i].measurement.onFrontier:
			return 1
		default:
			return 0
		}
	}
	closest := map[*Measurement]int{}
	for i, change := range changes {
		if other, seen := closest[change.Base]; !seen || closeness(i) > closeness(other) {
			closest[change.Base] = i
		}
	}
	for i, change := range changes {
		if closest[change.Base] != i {
			changes[i].Frontier = pointChange(change.Place, nil, change.Head).Frontier
		}
	}
}

func (m pointMatcher) addMoves(change *PointChange, pair *judge.Pair) {
	changeOf := func(measure judge.Measure) *float64 {
		if fraction, ok := finite(math.Expm1(pair.Move(measure)), true); ok {
			return &fraction
		}
		return nil
	}
	change.TTFTChange, change.TPOTChange = changeOf(judge.TTFT), changeOf(judge.TPOT)
	if base, head := pair.Stalls(); !m.allMoved {
		change.Base.Stalled, change.Head.Stalled = change.Base.Stalled || base, change.Head.Stalled || head
	}
}

// nameSettings tells apart the rows of one place by their recipes, or where those are alike by their fingerprints.
func nameSettings(changes []PointChange, points []sweptPoint) {
	recipes := make([]model.Recipe, len(points))
	for i, p := range points {
		recipes[i] = p.Recipe
	}
	for i, text := range recipe.Distinguish(recipes) {
		if changes[i].Settings = text; text == "" && points[i].Fingerprint != "" {
			changes[i].Settings = "fingerprint " + points[i].Fingerprint
		}
	}
}

// stalledJobs lists the stalled points that the head measured itself.
func stalledJobs(points []PointChange, head judge.Curve) (jobs []Job) {
	inherited := make(map[int64]bool, len(head.Marks)-head.Own)
	for _, mark := range head.Marks[head.Own:] {
		inherited[mark.Result] = true
	}
	for _, p := range points {
		if p.Head != nil && p.Head.Stalled && p.Sweep != Inherited && !inherited[p.Head.ID] {
			jobs = append(jobs, Job{p.Head.ID, p.Place})
		}
	}
	return jobs
}

func pointChange(place Place, base, head *Measurement) PointChange {
	change := PointChange{Place: place, Base: base, Head: head, Sweep: Kept, Frontier: Off}
	switch {
	case base == nil:
		change.Sweep = Added
	case head == nil:
		change.Sweep = Dropped
	case base.ID == head.ID:
		change.Sweep = Inherited
	default:
		change.InteractivityChange = changeBetween(base.Interactivity, head.Interactivity)
		change.ThroughputChange = changeBetween(base.Throughput, head.Throughput)
	}
	switch was, is := base != nil && base.onFrontier, head != nil && head.onFrontier; {
	case was && is:
		change.Frontier = Stayed
	case was:
		change.Frontier = Left
	case is:
		change.Frontier = Entered
	}
	return change
}
