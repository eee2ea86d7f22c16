package report

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
	"paretoboard/internal/quality"
	"paretoboard/store"
)

// Threshold is a fraction from 0 up to, but not including, 1. The zero value is one that was not given.
type Threshold struct{ fraction *float64 }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Threshold) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || !(value >= 0 && value < 1) {
		return fmt.Errorf("%q is not a fraction below 1: write 0.05 for 5%%", text)
	}
	t.fraction = &value
	return nil
}

// ComparisonParams are those that both kinds of comparison take.
type ComparisonParams struct {
	SLO model.SLO
	// Pricing serves only bounds on cost.
	Pricing   model.Pricing
	Threshold Threshold     `query:"threshold" doc:"The change of a frontier that counts: by default 0.05, or 5%. If given, also the least paired change."`
	Rule      frontier.Rule `query:"estimate" default:"layout" enum:"layout,log,cubic,none" doc:"The rule that reads a frontier between points."`
	Target    float64       `query:"interactivity" default:"50" doc:"The target at which to read both frontiers, in tokens/s per user."`
	// Query is that of the link to the comparison's page.
	Query url.Values
}

// Comparison is a run against a base, or one date against another.
type Comparison struct{ *analysis.Comparison }

// Markdown is a comment for a pull request.
func (c Comparison) Markdown() string { return present.ComparisonMarkdown(c.Comparison) }

// RunComparisonParams are the parameters of [CompareRun].
type RunComparisonParams struct {
	Run    string `path:"id" doc:"The run's id, percent-encoded: a slash is %2F."`
	Filter model.Filter
	Base   string `query:"base" doc:"The run to compare with."`
	ComparisonParams
}

// Check makes the checks that tags can't state.
func (p RunComparisonParams) Check(checks *model.Checks) {
	if p.Base != "" && !p.Filter.AsOf.IsZero() {
		checks.Fail("base", "and as_of each name a base: give one of them")
	}
}

// CompareRun compares a run with its base.
func CompareRun(ctx context.Context, src Source, p RunComparisonParams) (Comparison, error) {
	run, err := src.Run(ctx, p.Run)
	if err != nil {
		return Comparison{}, err
	}
	pairs, err := src.RunPairs(ctx, p.Run, p.Base, p.Filter)
	if err != nil {
		return Comparison{}, err
	}
	c := p.start(src, "/runs/"+url.PathEscape(p.Run))
	c.Run, c.Base, c.From = run, model.OrNil(p.Base), model.OrNil(p.Filter.AsOf)
	if c.MissingPoints, err = src.MissingPoints(ctx, p.Run); err != nil {
		return Comparison{}, err
	}
	c.MissingPoints = slices.DeleteFunc(c.MissingPoints, func(m model.MissingPoints) bool { return !p.Filter.Matches(&m.Series) })
	return c, p.finish(ctx, src, c, pairs, p.Filter)
}

// DateComparisonParams are the parameters of [CompareDates].
type DateComparisonParams struct {
	Filter model.Filter
	From   time.Time `query:"from" required:"give the earlier date, such as from=2026-06-02" doc:"The earlier date, read as as_of is."`
	To     time.Time `query:"to" doc:"The later date, which as_of can name too. By default the present."`
	ComparisonParams
}

// Check makes the checks that tags can't state.
func (p DateComparisonParams) Check(checks *model.Checks) {
	switch to := cmp.Or(p.To, p.Filter.AsOf); {
	case !p.Filter.AsOf.IsZero() && !to.Equal(p.Filter.AsOf):
		checks.Fail("to", "and as_of each name the later date: give one of them")
	case !to.IsZero() && p.From.After(to):
		checks.Fail("from", "is after to: swap them")
	}
}

// CompareDates compares the charts as of two dates.
func CompareDates(ctx context.Context, src Source, p DateComparisonParams) (Comparison, error) {
	p.Filter.AsOf = cmp.Or(p.To, p.Filter.AsOf)
	pairs, untouched, err := src.DatePairs(ctx, p.From, p.Filter)
	if err != nil {
		return Comparison{}, err
	}
	c := p.start(src, "/comparison")
	c.From, c.To, c.Untouched = &p.From, model.OrNil(p.Filter.AsOf), untouched
	return c, p.finish(ctx, src, c, pairs, p.Filter)
}

// GetDefaultFrom returns the day a month before the filter's latest run, since which there is something to compare.
func GetDefaultFrom(ctx context.Context, src Source, filter model.Filter) (model.Day, error) {
	runs, _, err := src.Runs(ctx, store.RunListing{Filter: filter, Statuses: []model.Status{model.Published}, SkipEmpty: true, Limit: 1})
	end := cmp.Or(filter.AsOf, src.Now)
	if len(runs) > 0 {
		end = runs[0].Date
	}
	return model.DayOf(end.AddDate(0, -1, 0)), err
}

// start returns an empty comparison. page is the escaped path of its page.
func (p ComparisonParams) start(src Source, page string) Comparison {
	c := &analysis.Comparison{Synthetic: src.Synthetic, URL: src.URL + page}
	if len(p.Query) > 0 {
		c.URL += "?" + p.Query.Encode()
	}
	return Comparison{c}
}

// finish judges the pairs of a comparison with their accuracy, and writes the summaries.
func (p ComparisonParams) finish(ctx context.Context, src Source, c Comparison, pairs []analysis.Pair, filter model.Filter) error {
	accuracy, err := c.accuracy(ctx, src, filter)
	if err != nil {
		return err
	}
	c.Compare(pairs, accuracy.Matching(filter), analysis.ComparisonOptions{Threshold: p.Threshold.fraction, Rule: p.Rule, Target: p.Target})
	c.ApplySLO(p.SLO, p.Pricing)
	for _, change := range c.AccuracyChanges() {
		change.Finding = present.Finding(change.Accuracy)
	}
	for _, s := range c.Series {
		s.Summary = present.SeriesSummary(s, present.Verbatim)
	}
	c.Summary = present.Summary(c.Comparison, present.SeriesName, present.Verbatim)
	return nil
}

// accuracy gives the accuracies of the comparison's head in whole models, each tested against its base. A run has only
// what it measured itself, so that an earlier run's evals never count as its own.
func (c Comparison) accuracy(ctx context.Context, src Source, filter model.Filter) (head quality.Board, err error) {
	if c.Run == nil {
		head, err = src.CurrentAccuracy(ctx, filter)
	} else {
		head, err = src.RunAccuracy(ctx, c.Run.ID, model.Filter{Models: filter.Models})
	}
	var base quality.Board
	switch {
	case err != nil || len(head) == 0:
		return nil, err
	case c.Base != nil:
		base, err = src.RunAccuracy(ctx, *c.Base, model.Filter{Models: head.Models()})
	case c.From != nil:
		base, err = src.CurrentAccuracy(ctx, model.Filter{Models: head.Models(), AsOf: *c.From})
	default:
		return head, nil
	}
	for _, a := range head {
		a.SetBase(base.Like(a))
	}
	return head, err
}
