package report

import (
	"context"
	"slices"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/export"
	"paretoboard/internal/frontier"
	"paretoboard/internal/markdown"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
	"paretoboard/internal/quality"
)

// VersusParams are the parameters of [GetVersus].
type VersusParams struct {
	// Filter is what the sides share.
	Filter model.Filter
	A      analysis.SideChoice `side:"a"`
	B      analysis.SideChoice `side:"b"`
	ReadParams
	Targets []float64 `query:"interactivity" doc:"The targets, in tokens/s per user. The default is round ones across the range."`
}

// maxTargets is far more rows than a table is read for.
const maxTargets = 200

// Check implements the checks that tags can't state.
func (p VersusParams) Check(checks *model.Checks) {
	if len(p.Targets) > maxTargets {
		checks.Fail("interactivity", "is given %d times, which is over the limit of %d", len(p.Targets), maxTargets)
	}
}

// Versus is two sides at the same interactivity.
type Versus struct {
	VersusParams
	Words present.Versus

	view export.View
}

// GetVersus compares the best of one filter's series with the best of another's.
func GetVersus(ctx context.Context, src Source, p VersusParams) (Versus, error) {
	v := Versus{VersusParams: p, Words: present.Versus{Catalog: src.Catalog}, view: src.view(p.Pricing)}
	var curves [2][]*curve.Curve
	for i, side := range [2]analysis.SideChoice{p.A, p.B} {
		var err error
		if side.Run == "" {
			curves[i], err = src.Curves(ctx, side.Filter)
		} else {
			curves[i], err = src.RunCurves(ctx, side.Run, side.Filter)
		}
		if err != nil {
			return v, err
		}
		if err := checkOneModelWorkload(curves[i], "ab"[i:i+1]); err != nil {
			return v, err
		}
		curves[i] = curve.AllWithin(curves[i], p.SLO.Bounds, p.Pricing)
		v.Words.Sides[i].SideChoice = side
		if v.Words.Sides[i].Accuracy, err = sideAccuracy(ctx, src, side); err != nil {
			return v, err
		}
	}
	v.Words.Versus = analysis.CompareSides(curves[0], curves[1], p.Targets, analysis.ReadOptions{Rule: p.Rule, Pricing: p.Pricing})
	return v, nil
}

// checkOneModelWorkload refuses a side whose best would be that of the smallest model, or of the longest prompts.
func checkOneModelWorkload(curves []*curve.Curve, side string) error {
	for _, c := range curves {
		for _, dimension := range []model.Dimension{model.DimModel, model.DimWorkload} {
			if first, other := dimension.Of(curves[0].Series), dimension.Of(c.Series); first != other {
				return model.Errorf(model.Invalid, "%s: side %s has both %s and %s, whose tokens aren't alike: give one, as %[1]s or %[2]s.%[1]s",
					dimension, side, first, other)
			}
		}
	}
	return nil
}

// sideAccuracy gives the accuracies that a side's run measured, and the current ones of the series that it didn't evaluate.
func sideAccuracy(ctx context.Context, src Source, side analysis.SideChoice) (quality.Board, error) {
	current, err := src.CurrentAccuracy(ctx, side.Filter)
	if err != nil || side.Run == "" {
		return current, err
	}
	own, err := src.RunAccuracy(ctx, side.Run, model.Filter{Models: side.Filter.Models})
	return own.Or(current), err
}

// Document has a row for each target.
func (v Versus) Document() export.Document {
	w := v.Words
	spanned := func(value func() float64) func(Versus) (float64, bool) {
		return func(Versus) (float64, bool) {
			if w.High == 0 {
				return 0, false
			}
			return value(), true
		}
	}
	head := slices.Concat(export.Table[Versus]{
		export.TextColumn("a_name", func(Versus) string { return w.Names()[0] }).NotNull(),
		export.TextColumn("b_name", func(Versus) string { return w.Names()[1] }).NotNull(),
		export.NumberColumn("range_low", spanned(func() float64 { return w.Low })).Doc("The least interactivity that both sides span."),
		export.NumberColumn("range_high", spanned(func() float64 { return w.High })),
		export.NumberColumn("mean_throughput_ratio", spanned(func() float64 { return w.Mean })).Doc("The geometric mean over that range."),
		export.NumberColumn("peak_interactivity", spanned(func() float64 { return w.Peak })).Doc("Where the side that leads on average is furthest ahead."),
		export.NumberColumn("peak_throughput_ratio", spanned(func() float64 { return w.RatioAt(w.Peak).Value })),
	}, readColumns[Versus](v.ReadParams, v.view))

	type row = *analysis.VersusRow
	side := func(name string, entry func(row) *analysis.Entry) export.Member[row] {
		return export.Child(name, "The side's series of the highest throughput at the target, ranked against the other side's. Null for a side with no series.",
			entry, entryColumns(v.view), bestMeasured)
	}
	columns := slices.Concat(
		export.Table[row]{export.PositiveColumn("interactivity", func(r row) float64 { return r.Target }).NotNull()},
		ratioColumns("throughput", model.TotalThroughput), ratioColumns("cost", model.CostTotal),
		export.Table[row]{
			export.NumberColumn("break_even_a_usd_per_gpu_hour", func(r row) (float64, bool) { return r.BreakEven("a") }).
				Doc("The price of a's GPU at which its tokens would cost what b's do."),
			export.NumberColumn("break_even_b_usd_per_gpu_hour", func(r row) (float64, bool) { return r.BreakEven("b") }),
		},
	)
	return export.Object(head,
		export.Value("summary", "The sentence that the page opens with.", func(Versus) string { return w.Answer(present.Verbatim) }),
		export.Value("warnings", "Where the sides differ in age or accuracy, and the like.", func(Versus) []string { return w.Warnings(present.Verbatim) }),
		export.Value("leads", "Which side has the higher throughput where. Each after the first starts at a crossover.",
			func(Versus) []analysis.Lead { return w.Leads }),
		export.Rows("rows", func(Versus) []row { return w.Rows }, export.Object(columns,
			side("a", func(r row) *analysis.Entry { return r.A }), side("b", func(r row) *analysis.Entry { return r.B }))),
	).Document(v)
}

func ratioColumns(name string, metric *model.Metric) export.Table[*analysis.VersusRow] {
	type row = *analysis.VersusRow
	part := func(of func(frontier.Ratio) float64) func(row) (float64, bool) {
		return func(r row) (float64, bool) {
			ratio, ok := r.Ratio(metric)
			return of(ratio), ok
		}
	}
	return export.Table[row]{
		export.NumberColumn(name+"_ratio", part(func(r frontier.Ratio) float64 { return r.Value })).Doc("That of a over that of b."),
		export.NumberColumn(name+"_ratio_low", part(func(r frontier.Ratio) float64 { return r.Low })).Doc("With the next, it bounds the ratio 9 times in 10."),
		export.NumberColumn(name+"_ratio_high", part(func(r frontier.Ratio) float64 { return r.High })),
		export.TextColumn(name+"_winner", func(r row) string { return r.Winner(metric) }).Enum("a", "b", "too_close"),
	}
}

// Markdown implements [Markdowner].
func (v Versus) Markdown() string {
	notes := []string{
		"≈ marks an estimate between measured points, by the rule `" + string(v.Rule) + "`. Ratios are the first side over the second, " +
			"with the range that holds them 9 times in 10. Prices are those of " + markdown.Code(v.Pricing.Book.Name) + ", per GPU-hour.",
	}
	if len(v.Pricing.Overrides) > 0 {
		notes = append(notes, "Some prices are overridden.")
	}
	if len(v.SLO.Bounds) > 0 {
		notes = append(notes, "Only points with "+present.Bounds(v.SLO.Bounds)+" count.")
	}
	if v.view.Synthetic {
		notes = append(notes, "**All these numbers are synthetic.**")
	}
	return v.Words.Markdown(notes...)
}
