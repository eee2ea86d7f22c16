package analysis

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/parallel"
	"paretoboard/internal/quality"
	"paretoboard/internal/recipe"
)

// Pair is two curves of one series, to be compared.
type Pair struct {
	Series model.Series
	// Base is nil for a new series. Head has no points where every job failed.
	Base, Head *curve.Curve
	// BaseMarks and HeadMarks are the same curves as they are judged, and Noise is that of the series after the base.
	BaseMarks, HeadMarks judge.Curve
	Noise                judge.Noise
	// Layouts holds those of the marks.
	Layouts map[int32]model.Layout
	// Failed holds the failed results of the head's run.
	Failed []*model.Result
	// Backdated is true where the head is a candidate's, and is dated before the current curve.
	Backdated bool
}

// Comparison is a run against a base, or one date against another. All that its Markdown says is in its JSON too.
type Comparison struct {
	// Run is nil where two dates are compared.
	Run *model.Run `json:"run"`
	// Base is the run that was asked for as the base, and From the date. With neither, each series has its default base.
	Base *string    `json:"base"`
	From *time.Time `json:"from"`
	// To is the later of two dates. It is nil for a run, and for the present.
	To *time.Time `json:"to"`
	// Summary is filled in by the report.
	Summary        string                `json:"summary" doc:"The outcome in one sentence."`
	Threshold      float64               `json:"threshold" doc:"The change of a frontier that counts."`
	Estimate       frontier.Rule         `json:"estimate" enum:"layout,log,cubic,none" doc:"The rule that reads a frontier between points."`
	Interactivity  float64               `json:"interactivity" doc:"The target, in tokens/s per user."`
	SLO            *model.SLOFields      `json:"slo" doc:"The SLO that was asked for. Its name is empty for bounds alone."`
	Synthetic      bool                  `json:"synthetic"`
	URL            string                `json:"url" doc:"The comparison's page."`
	Verdicts       VerdictCounts         `json:"verdicts"`
	Untouched      int                   `json:"untouched" doc:"The series that are left out, as they have the same curve at both dates."`
	Series         []*SeriesComparison   `json:"series" doc:"Worst first."`
	Evals          int                   `json:"evals" doc:"The evals that stand for the head."`
	LowAccuracy    []*AccuracyChange     `json:"low_accuracy" doc:"The series that are low among the model's others, with results or without."`
	FallenAccuracy []*AccuracyChange     `json:"fallen_accuracy" doc:"Each task that fell against its series' own base, with results or without."`
	MissingPoints  []model.MissingPoints `json:"missing_points" doc:"The planned points that the run has no successful result for."`
}

// SeriesComparison says whether the frontier of one series moved, and why.
type SeriesComparison struct {
	SeriesVerdict
	Run     string  `json:"run"`
	BaseRun *string `json:"base_run"`
	// Range is the interactivity that both frontiers cover. Where there is none, it is nil, and so are Change and Thirds.
	Change    *float64    `json:"change" doc:"The mean change of the frontier's throughput over the range. It is an estimate, and amplifies noise."`
	Thirds    *[3]float64 `json:"thirds" doc:"The change in each third of the range, slowest first."`
	Range     *[2]float64 `json:"range"`
	Backdated bool        `json:"backdated" doc:"The candidate is dated before the current curve, which publishing it won't replace."`
	// Accuracy is nil where the head has no eval of the series.
	Accuracy *AccuracyChange `json:"accuracy"`

	XMetric string `json:"x_metric" doc:"The metric that interactivity means here."`
	// Base and Head are nil for a curve with no point on the axes.
	Base    *CurveEnds     `json:"base"`
	Head    *CurveEnds     `json:"head"`
	Targets []TargetChange `json:"targets" doc:"Both frontiers at round targets."`
	Target  *TargetChange  `json:"target" doc:"Both frontiers at the target that was asked for."`
	SLO     *SLOChange     `json:"slo" doc:"The same within the SLO, if one was asked for."`

	Recipe []recipe.Difference `json:"recipe"`
	// Unrecorded is "base" or "head" where only the other one has flags or variables on record, so that those that seem
	// added or removed may have been there all along.
	Unrecorded  string        `json:"unrecorded" enum:",base,head" doc:"The side that has no flags or variables on record, if the other has."`
	Points      []PointChange `json:"points"`
	FailedJobs  []FailedJob   `json:"failed_jobs"`
	StalledJobs []Job         `json:"stalled_jobs" doc:"The run's jobs whose throughput is far below what their interactivity implies. Run them again."`
	MissingJobs int           `json:"missing_jobs" doc:"The planned points that the run never reported."`
	Masked      bool          `json:"masked" doc:"Whether both recipes hold a masked secret, in which a change can't be seen."`

	// BasePlot and HeadPlot are the curves on the default axes. BasePlot has no points for a new series.
	BasePlot curve.Plot `json:"-"`
	HeadPlot curve.Plot `json:"-"`
	// Rule is the one that they are drawn by.
	Rule frontier.Rule `json:"-"`
}

// CurveEnds says how far a curve goes.
type CurveEnds struct {
	Points int `json:"points"`
	// LowInteractivity and TopInteractivity are the ends of its frontier, in tokens/s per user.
	LowInteractivity float64 `json:"low_interactivity"`
	TopInteractivity float64 `json:"top_interactivity"`
	PeakThroughput   float64 `json:"peak_throughput"`
}

// ComparisonOptions are the terms of a comparison.
type ComparisonOptions struct {
	// Threshold is as in [judge.Options].
	Threshold *float64
	Rule      frontier.Rule
	// Target is in tokens/s per user.
	Target float64
}

// Compare judges pairs of curves, and adds them to the comparison. board holds the accuracies of the head, with their bases.
func (c *Comparison) Compare(pairs []Pair, board quality.Board, o ComparisonOptions) {
	c.Threshold, c.Estimate, c.Interactivity = judge.Options{Threshold: o.Threshold}.FrontierThreshold(), cmp.Or(o.Rule, frontier.ByLayout), o.Target
	falls, missing := FallsOf(board), map[model.Series]int{}
	for _, points := range c.MissingPoints {
		missing[points.Series] += len(points.Missing)
	}
	for _, s := range parallel.Map(pairs, func(pair Pair) *SeriesComparison { return pair.compare(o) }) {
		s.SetFalls(falls[s.Evaluated()])
		s.MissingJobs = missing[s.Series]
		if c.Series = append(c.Series, s); s.AllFailed {
			c.Verdicts.AllFailed++
		} else {
			c.Verdicts.Add(s.Verdict, s.Narrowed)
		}
	}
	c.Verdicts.AccuracyFell = len(falls)
	c.addAccuracy(board)
	slices.SortFunc(c.Series, func(a, b *SeriesComparison) int { return a.Compare(&b.SeriesVerdict) })
}

func (p Pair) compare(o ComparisonOptions) *SeriesComparison {
	options := judge.Options{Threshold: o.Threshold, Rule: o.Rule, Noise: p.Noise}
	j, base := judge.Judge(p.BaseMarks, p.HeadMarks, options), cmp.Or(p.Base, &curve.Curve{Series: p.Series})
	s := &SeriesComparison{
		SeriesVerdict: NewSeriesVerdict(p.Series, &j, options, p.Layouts), Run: p.Head.Run.ID, Backdated: p.Backdated,
		BasePlot: base.Plot(curve.Axes{}, model.Costs{}), HeadPlot: p.Head.Plot(curve.Axes{}, model.Costs{}),
		FailedJobs: failedJobs(p.Failed, p.Head), Rule: o.Rule,
	}
	before, after := p.BaseMarks.Marks.Samples(), p.HeadMarks.Marks.Samples()
	was, is := frontier.NewEstimator(before, o.Rule), frontier.NewEstimator(after, o.Rule)
	s.XMetric, s.Base, s.Head = s.HeadPlot.Axes.X.Name, endsOf(was.Frontier, len(before)), endsOf(is.Frontier, len(after))
	if p.Base != nil {
		s.BaseRun = &p.Base.Run.ID
	}
	if s.AllFailed = len(p.Head.Points) == 0; s.AllFailed {
		s.Verdict = frontier.Incomparable
		return s
	}

	if both := frontier.CompareEstimates(&was, &is, options.FrontierThreshold()); both.Overlaps() {
		s.Change, s.Thirds, s.Range = &both.Change, &both.Thirds, &[2]float64{both.Low, both.High}
	}
	if s.Head != nil {
		s.Targets, s.Target = targetChanges(&was, &is), new(targetChange(&was, &is, o.Target))
	}
	s.Points = pointChanges(s.BasePlot, s.HeadPlot, &j)
	s.StalledJobs = stalledJobs(s.Points, p.HeadMarks)
	if p.Base != nil {
		s.diffRecipes(recipesOf(p.Base), recipesOf(p.Head))
	}
	return s
}

func endsOf(front frontier.Frontier, points int) *CurveEnds {
	if len(front) == 0 {
		return nil
	}
	return &CurveEnds{Points: points, LowInteractivity: front[0].X, TopInteractivity: front[len(front)-1].X, PeakThroughput: front[0].Y}
}

func recipesOf(c *curve.Curve) []model.Recipe {
	recipes := make([]model.Recipe, len(c.Points))
	for i, point := range c.Points {
		recipes[i] = point.Recipe
	}
	return slices.Compact(recipes)
}

func (s *SeriesComparison) diffRecipes(base, head []model.Recipe) {
	s.Recipe = recipe.Diff(base, head)
	masked := func(r model.Recipe) bool {
		return strings.Contains(r.Flags, recipe.Mask) || strings.Contains(r.Env, recipe.Mask)
	}
	s.Masked = slices.ContainsFunc(base, masked) && slices.ContainsFunc(head, masked)
	hasSettings := func(r model.Recipe) bool { return r.Flags != "" || r.Env != "" }
	switch before, after := slices.ContainsFunc(base, hasSettings), slices.ContainsFunc(head, hasSettings); {
	case after && !before:
		s.Unrecorded = "base"
	case before && !after:
		s.Unrecorded = "head"
	}
}

// Unrecovered counts the failed jobs that the run has no successful result for.
func (s *SeriesComparison) Unrecovered() int {
	count := 0
	for _, job := range s.FailedJobs {
		if !job.Recovered {
			count++
		}
	}
	return count
}
