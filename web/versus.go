package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
	"paretoboard/web/plot"
)

// Versus is the page that sets two filters against each other, and its image. It has no one Target.
type Versus struct {
	TargetPage
	// Targets are those that were asked for, if any.
	Targets []float64
	Words   present.Versus
}

var sideKeys = [2]string{"a", "b"}

// isSideParameter reports whether a parameter belongs to one side, as a.hardware does.
func isSideParameter(name string) bool {
	return strings.HasPrefix(name, "a.") || strings.HasPrefix(name, "b.")
}

// Sides gives the frame's parameters that belong to one side or the other.
func (f Frame) Sides() url.Values { return f.keep(isSideParameter).Query }

// HasSides reports whether the frame says anything of either side.
func (f Frame) HasSides() bool { return len(f.Sides()) > 0 }

// ForVersus gives the selection one model and one workload, given the filter of side a. Two of either become the sides,
// which is what a chart of a model and its successor leads to.
func (s Selection) ForVersus(a model.Filter) Selection {
	for _, f := range []facet{modelFacet, workloadFacet} {
		switch keys := f.get(s.Filter); {
		case len(keys) > 1 && !s.HasSides():
			s.Frame = s.With("b."+f.name, keys[1])
			s.Frame = s.With("a."+f.name, keys[0])
			fallthrough
		case len(keys) > 1:
			s = s.with(f, keys[0])
		case len(keys) == 0 && len(f.get(a)) > 0:
			s = s.with(f, f.get(a)[0])
		}
	}
	return s.WithDefaults()
}

// WithLeadingSides sets the first two GPUs of a ranking against each other or, if it has one, its first two series.
func (f Frame) WithLeadingSides(entries []*analysis.Entry) Frame {
	if len(entries) < 2 {
		return f
	}
	first := entries[0].Series
	if i := slices.IndexFunc(entries, func(e *analysis.Entry) bool { return e.Series.Hardware != first.Hardware }); i >= 0 {
		return f.withGPUs(first.Hardware, entries[i].Series.Hardware)
	}
	return f.withSeries(first, entries[1].Series)
}

func (f Frame) withGPUs(a, b string) Frame { return f.With("a.hardware", a).With("b.hardware", b) }

// withSeries makes each side one series of the frame's model and workload.
func (f Frame) withSeries(a, b model.Series) Frame {
	for _, menu := range menuFacets {
		f = f.Without(menu.name).With("a."+menu.name, sideValue(menu.of(&a))).With("b."+menu.name, sideValue(menu.of(&b)))
	}
	return f
}

// swapped is the view with its sides exchanged.
func (v Versus) swapped() Frame {
	frame := v.keep(func(name string) bool { return !isSideParameter(name) })
	for name, values := range v.Sides() {
		frame.Query[map[byte]string{'a': "b", 'b': "a"}[name[0]]+name[1:]] = values
	}
	return frame
}

// apiParameters are the page's parameters that the API takes too.
func (v Versus) apiParameters() Frame {
	return v.sharedParameters(slices.Collect(maps.Keys(v.Sides()))...)
}

func (v Versus) title() string {
	names := v.Words.Names()
	return capitalized(names[0]) + " against " + names[1]
}

func (v Versus) sides() [2]analysis.Side { return [2]analysis.Side{v.Words.A, v.Words.B} }

func (v Versus) curves() []*curve.Curve { return slices.Concat(v.Words.A.Curves, v.Words.B.Curves) }

func (v Versus) compared() (series []model.Series) {
	for _, c := range v.curves() {
		series = append(series, c.Series)
	}
	return series
}

func (v Versus) newest() time.Time {
	return slices.MaxFunc(v.curves(), func(a, b *curve.Curve) int { return a.Run.Compare(b.Run) }).Run.Date
}

func (v Versus) subtitle() string {
	side := func(s analysis.Side) string {
		if len(s.Curves) == 1 {
			return "one series"
		}
		return "the best of " + number.Count(len(s.Curves), "series")
	}
	text := capitalized(side(v.Words.A)) + " against " + side(v.Words.B)
	if subject := v.Words.Subject(); subject != "" {
		text = subject + ". " + text
	}
	return text + v.withinBounds() + ", " + v.dateCaption(v.newest()) + "."
}

// styles gives each side the colour of its GPU, unless that wouldn't tell them apart.
func (v Versus) styles() [2]plot.Style {
	styles := [2]plot.Style{{Color: "side-a"}, {Color: "side-b", Marker: 1}}
	var hardware [2][]string
	for i, side := range v.sides() {
		for _, c := range side.Curves {
			hardware[i] = append(hardware[i], c.Series.Hardware)
		}
		hardware[i] = slices.Compact(hardware[i])
	}
	if len(hardware[0]) == 1 && len(hardware[1]) == 1 && v.Palette.Color(hardware[0][0]) != v.Palette.Color(hardware[1][0]) {
		styles[0].Color, styles[1].Color = v.Palette.Color(hardware[0][0]), v.Palette.Color(hardware[1][0])
	}
	return styles
}

// frontiers draws the best of each side, with a mark for each of its measured points that lies on that line.
func (v Versus) frontiers() plot.Figure {
	axes := curve.Axes{}.For(v.curves()[0].Series.Workload)
	figure := plot.Figure{Title: "The frontiers of " + v.title(), X: plot.AxisOf(axes.X, plot.Linear), Y: plot.AxisOf(axes.Y, plot.Linear)}
	for i, side := range v.sides() {
		if len(side.Curves) == 0 {
			continue
		}
		plots := make([]curve.Plot, len(side.Curves))
		for n, c := range side.Curves {
			plots[n] = c.Plot(curve.Axes{}, model.Costs{})
		}
		best := curve.BestLine(plots, v.Rule)
		line := plot.Line{ID: sideKeys[i], Style: v.styles()[i], Label: capitalized(v.Words.Names()[i]), Estimate: best.Drawn}
		for _, stretch := range best.Stretches() {
			p := plots[stretch.Curve]
			line.Path = append(line.Path, stretchPath(best, p, stretch)...)
			for _, point := range pointsIn(p, stretch) {
				line.Marks = append(line.Marks, v.resultMark(p, point, v.Catalog.Label(p.Series)+": "))
			}
		}
		figure.Lines = append(figure.Lines, line)
	}
	if row := v.Words.Headline; len(v.Targets) > 0 || row.Target <= v.Words.High {
		figure.Rules = []plot.Rule{{X: row.Target, Label: v.target(row.Target)}}
	}
	return figure
}

// ratios draws the ratio of throughput over the range that both sides span, which there must be.
func (v Versus) ratios() plot.Figure {
	w, names := v.Words, v.Words.Names()
	line := plot.Line{Style: plot.Style{Color: "ratio"}, Banded: true, Estimate: func(x float64) frontier.Estimate {
		ratio := w.RatioAt(x)
		return frontier.Estimate{Reading: frontier.Reading{Y: ratio.Value}, Low: ratio.Low, High: ratio.High}
	}}
	y := plot.Axis{Label: "Throughput of " + names[0] + " over " + names[1], Kind: plot.Log, Min: 0.8, Max: 1.25}
	knots := append(w.Knots(), w.Peak)
	slices.Sort(knots)
	for i, x := range knots {
		line.Path = append(line.Path, plot.Point{X: x, Y: w.RatioAt(x).Value})
		for _, x := range []float64{x, (x + knots[max(i-1, 0)]) / 2} {
			y.Min, y.Max = min(y.Min, w.RatioAt(x).Low/1.1), max(y.Max, 1.1*w.RatioAt(x).High)
		}
	}
	mark := func(x float64, label string) {
		ratio := w.RatioAt(x)
		line.Marks = append(line.Marks, plot.Mark{
			Point: plot.Point{X: x, Y: ratio.Value}, Label: label,
			Title: number.Format(x) + " tok/s per user\n" + number.Format(ratio.Value) + "×, 9 times in 10 from " + present.RatioInterval(ratio),
		})
	}
	if len(w.Leads) > 0 {
		if peak := w.RatioAt(w.Peak).Value; peak >= 1 {
			mark(w.Peak, "peak "+number.Format(peak)+"×")
		} else {
			mark(w.Peak, names[1]+" peaks at "+number.Format(1/peak)+"×")
		}
		for _, lead := range w.Leads[1:] {
			mark(lead.From, "crossover at "+number.Format(lead.From))
		}
	}
	return plot.Figure{
		Title: y.Label, X: plot.AxisOf(model.DefaultX(w.A.Curves[0].Series.Workload), plot.Linear), Y: y, Lines: []plot.Line{line}, Levels: []float64{1},
	}
}

// figures are the frontiers, and the ratio if there is one.
func (v Versus) figures() []plot.Figure {
	figures := []plot.Figure{v.frontiers()}
	if v.Words.High > 0 {
		figures = append(figures, v.ratios())
	}
	return figures
}

func (v Versus) notes() []string {
	notes := []string{
		"Each side is its series of the highest throughput at each interactivity. " + v.targetNote(),
		v.estimateNote() + " The band and the small ranges hold a ratio 9 times in 10.",
	}
	if note := leftOutNote(v.SLO.Bounds, v.curves()); note != "" {
		notes = append(notes, note)
	}
	return append(notes, v.tokensNote()+" "+PricesNote(v.Frame, v.Pricing))
}

const versusFigureHeight = 400

func (v Versus) sheet() Sheet {
	sheet := Sheet{Title: v.title(), Subtitle: v.subtitle(), Height: versusFigureHeight}
	for i, name := range v.Words.Names() {
		sheet.Legend = append(sheet.Legend, LegendEntry{Style: v.styles()[i], Label: capitalized(name)})
	}
	sheet.Notes = slices.Concat(
		[]string{v.Words.Answer(present.Verbatim) + " " + v.Words.Course(present.Verbatim)},
		v.deprecationNotes(v.compared()), v.Words.Warnings(present.Verbatim), v.notes())
	return sheet
}

// sideChoices lists the keys that a side can pick for a facet: those of its model and workload, and what it has picked.
func (v Versus) sideChoices(i int, f facet) []string {
	filter := v.Words.Sides[i].Filter
	within := Selection{Frame: v.Frame, All: v.All, Filter: model.Filter{Models: filter.Models, Workloads: filter.Workloads}}
	keys := within.offered(f)
	for _, key := range v.chosenOn(i, f) {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// chosenOn lists the keys that a side has of its own for a facet.
func (v Versus) chosenOn(i int, f facet) []string {
	if !v.Query.Has(sideKeys[i] + "." + f.name) {
		return nil
	}
	return f.get(v.Words.Sides[i].Filter)
}

// NoVariant is how a side asks for the series that have no variant, as a blank value there means any.
const NoVariant = "-"

func sideValue(key string) string { return cmp.Or(key, NoVariant) }
