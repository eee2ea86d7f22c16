package analysis

import (
	"cmp"
	"slices"
	"time"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/recipe"
)

// Pair is two curves of one series, to be compared.
type Pair struct {
	Series model.Series
	// Base is nil for a new series. Head has no points where every job failed.
	Base, Head *curve.Curve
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
	To          *time.Time          `json:"to"`
	Threshold   float64             `json:"threshold"`
	Synthetic   bool                `json:"synthetic"`
	URL         string              `json:"url" doc:"The comparison's page."`
	Verdicts    VerdictCounts       `json:"verdicts"`
	Untouched   int                 `json:"untouched" doc:"The series that are left out, as they have the same curve at both dates."`
	Series      []*SeriesComparison `json:"series" doc:"Worst first."`
	Evals       int                 `json:"evals" doc:"The evals that stand for the head."`
	LowAccuracy []*AccuracyChange   `json:"low_accuracy" doc:"The flagged series, with results or without."`
}

// SeriesComparison says whether the frontier of one series moved, and why.
type SeriesComparison struct {
	SeriesVerdict
	Run     string  `json:"run"`
	BaseRun *string `json:"base_run"`
	// Thirds and Range, the interactivity that both frontiers cover, are nil unless the verdict is measurable.
	Thirds    *[3]float64 `json:"thirds" doc:"The change in each third of the range, slowest first."`
	Range     *[2]float64 `json:"range"`
	Backdated bool        `json:"backdated" doc:"The candidate is dated before the current curve, which publishing it won't replace."`
	// Accuracy is nil where the head has no eval of the series.
	Accuracy *AccuracyChange `json:"accuracy"`

	XMetric string `json:"x_metric" doc:"The metric that interactivity means here."`
	// Base and Head are nil for a curve with no point on the axes.
	Base    *CurveEnds     `json:"base"`
	Head    *CurveEnds     `json:"head"`
	Targets []TargetChange `json:"targets"`

	Recipe []recipe.Difference `json:"recipe"`
	// Unrecorded is "base" or "head" where only the other one has flags or variables on record, so that those that seem
	// added or removed may have been there all along.
	Unrecorded string        `json:"unrecorded" enum:",base,head" doc:"The side that has no flags or variables on record, if the other has."`
	Points     []PointChange `json:"points"`
	FailedJobs []FailedJob   `json:"failed_jobs"`

	// BasePlot and HeadPlot are the curves on the default axes. BasePlot has no points for a new series.
	BasePlot curve.Plot `json:"-"`
	HeadPlot curve.Plot `json:"-"`
}

// CurveEnds says how far a curve goes.
type CurveEnds struct {
	Points int `json:"points"`
	// LowInteractivity and TopInteractivity are the ends of its frontier, in tokens/s per user.
	LowInteractivity float64 `json:"low_interactivity"`
	TopInteractivity float64 `json:"top_interactivity"`
	PeakThroughput   float64 `json:"peak_throughput"`
}

// Compare judges pairs of curves at the comparison's threshold, and adds them to it.
func (c *Comparison) Compare(pairs []Pair) {
	for _, pair := range pairs {
		s := pair.compare(c.Threshold)
		if c.Series = append(c.Series, s); s.AllFailed {
			c.Verdicts.AllFailed++
		} else {
			c.Verdicts.Add(s.Verdict, s.Narrowed, 1)
		}
	}
	slices.SortFunc(c.Series, func(a, b *SeriesComparison) int { return a.Compare(b.SeriesVerdict) })
}

func (p Pair) compare(threshold float64) *SeriesComparison {
	base := cmp.Or(p.Base, &curve.Curve{Series: p.Series})
	s := &SeriesComparison{
		SeriesVerdict: SeriesVerdict{Series: p.Series, AllFailed: len(p.Head.Points) == 0}, Run: p.Head.Run.ID, Backdated: p.Backdated,
		BasePlot: base.Plot(curve.Axes{}, model.Costs{}), HeadPlot: p.Head.Plot(curve.Axes{}, model.Costs{}),
		FailedJobs: failedJobs(p.Failed, p.Head),
	}
	before, after := s.BasePlot.XY(), s.HeadPlot.XY()
	judged := frontier.Compare(before, after, threshold)
	s.Verdict, s.Narrowed, s.XMetric = judged.Verdict, judged.Narrowed, s.HeadPlot.Axes.X.Name
	if judged.Verdict.Measurable() {
		s.Change, s.Thirds, s.Range = &judged.Change, &judged.Thirds, &[2]float64{judged.Low, judged.High}
	}
	was, is := frontier.Of(before), frontier.Of(after)
	s.Base, s.Head = endsOf(was, len(before)), endsOf(is, len(after))
	if p.Base == nil {
		s.Verdict = frontier.New
	} else {
		s.BaseRun = &p.Base.Run.ID
	}
	if s.AllFailed {
		s.Verdict = frontier.Incomparable
		return s
	}
	s.Targets, s.Points = targetChanges(was, is), pointChanges(s.BasePlot, s.HeadPlot)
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
