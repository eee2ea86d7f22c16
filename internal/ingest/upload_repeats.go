package ingest

import (
	"fmt"
	"math"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// describeRepeats counts in a receipt the repeats at the points that an upload sent. It warns of those that disagree,
// and of results that share a point but stand apart for their lengths.
func describeRepeats(r *model.Receipt, batches []*Batch) []model.Warning {
	var differing, unlike []string
	for _, b := range batches {
		standing := curve.Resolve(b.atSharedPoints)
		for i, point := range standing {
			where := fmt.Sprintf("%s, %s", b.Series, describePoint(point.Point))
			if len(point.Repeats) > 0 {
				r.Repeats, r.RepeatedPoints = r.Repeats+1+len(point.Repeats), r.RepeatedPoints+1
			}
			for _, metric := range []*model.Metric{model.TotalThroughput, model.OutputThroughput, model.DefaultX(b.Series.Workload)} {
				if low, high, ok := point.Spread(metric, model.Costs{}); ok && high > curve.RepeatTolerance*low {
					differing = append(differing, fmt.Sprintf("%s (%s from %s to %s)", where, metric.Name, number.Fixed(low, 1), number.Fixed(high, 1)))
					break
				}
			}
			if i > 0 && standing[i-1].Point == point.Point && differInLengths(standing[i-1].Result, point.Result) {
				unlike = append(unlike, where)
			}
		}
	}
	return slices.Concat(
		warnOf(differing, "repeats_differ", "results of one point differ by over 10%%, and only the one of median throughput is charted: %s; "+
			"withdraw the upload, and send it again with another run or a higher attempt if it is a later measurement, "+
			"or with its own tp, gpus or variant if it is another layout or recipe"),
		warnOf(slices.Compact(unlike), "unlike_lengths", "results of one point differ by over 20%% in mean input or output length, so each stands, "+
			"on one line: %s; to compare like with like, withdraw the upload and give each its own workload"))
}

// differInLengths reports whether two results that stand at one point do so for their lengths, rather than their recipes.
func differInLengths(a, b *model.Result) bool {
	if a.Recipe.Image == b.Recipe.Image && a.Recipe.Checkpoint == b.Recipe.Checkpoint {
		return true
	}
	return slices.ContainsFunc([]*model.Metric{model.InputTokensMean, model.OutputTokensMean}, func(metric *model.Metric) bool {
		ours, _ := a.Metrics.Get(metric)
		theirs, _ := b.Metrics.Get(metric)
		return ours > 0 && theirs > 0 && math.Max(ours/theirs, theirs/ours) > curve.LengthTolerance
	})
}

func describePoint(p model.Point) string {
	if p.Concurrency == 0 {
		return fmt.Sprintf("%s at %g requests/s", p.Layout, p.RequestRate)
	}
	return fmt.Sprintf("%s at concurrency %d", p.Layout, p.Concurrency)
}

// Outcome is the curves that an upload left, which are known only once it is applied.
type Outcome struct {
	// Curves are those of the upload's results and of the runs that it moved, in order.
	Curves []*Curve
	// Added holds the ids of the results that it added, and Recipes the recipes of the curves that append.
	Added   map[int64]bool
	Recipes map[int32]model.Recipe
	// Name describes a curve in a message.
	Name func(CurveKey) string
}

// Warnings names the curves that are narrower than before, and those to which the upload appended a second recipe.
func (o Outcome) Warnings() []model.Warning {
	var narrowed, mixed []string
	advice := ""
	for _, c := range o.Curves {
		if c.Narrowed {
			narrowed = append(narrowed, o.Name(c.CurveKey))
			if !c.Appends && !c.KeptPoints {
				advice = ", and if the run was meant to add points, set its mode to append"
			}
		}
		if c.Charted && c.Appends && o.mixesRecipes(c) {
			mixed = append(mixed, o.Name(c.CurveKey))
		}
	}
	return slices.Concat(
		warnOf(narrowed, "narrowed",
			"the upload leaves a curve narrower than the one before it: %s; if more of the sweep is to come, upload it to the same run"+advice),
		warnOf(mixed, "mixed_recipes", "the run appends, so a curve now holds two recipes: %s; to replace the earlier recipe, withdraw the upload "+
			"and send it as a new run with run=NAME and mode=replace, or to show both side by side, give it a variant"))
}

// mixesRecipes reports whether an added result stands beside an earlier one of another image, or of another recipe at
// the same layout and load. Flags alone don't count elsewhere, as those of one sweep often follow its load.
func (o Outcome) mixesRecipes(c *Curve) bool {
	earlierAt, earlierImages := map[int64][]curve.Mark{}, map[string]bool{}
	for _, m := range c.Marks {
		if image := o.Recipes[m.Recipe].Image; !m.Repeat && !o.Added[m.Result] {
			if earlierAt[m.Job] = append(earlierAt[m.Job], m); image != "" {
				earlierImages[image] = true
			}
		}
	}
	return slices.ContainsFunc(c.OwnMarks(), func(m curve.Mark) bool {
		image := o.Recipes[m.Recipe].Image
		return o.Added[m.Result] && !m.Repeat && (image != "" && len(earlierImages) > 0 && !earlierImages[image] ||
			slices.ContainsFunc(earlierAt[m.Job], func(earlier curve.Mark) bool { return earlier.Recipe != m.Recipe || earlier.Point != m.Point }))
	})
}
