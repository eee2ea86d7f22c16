package web

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
	"paretoboard/web/plot"
)

const (
	// manySteps is the most steps on a chart that all get a mark. Past it, a step needs a change of minMarkedChange.
	manySteps = 400
	// The lines share maxMarks among them, but each may have minMarks.
	maxMarks, minMarks = 600, 30
	// minMarkedChange is the change in throughput that earns a mark: above the 1% by which reruns differ.
	minMarkedChange = 0.02
	// fewLines is the most lines on which new images are labelled.
	fewLines = 2
)

func (c historyChart) figure(linked bool) plot.Figure {
	figure := plot.Figure{
		Title: c.Metric.Label + " of " + c.title(),
		X:     plot.Axis{Kind: plot.Time}, Y: plot.AxisOf(c.Metric, c.scale()),
	}
	var partial []plot.Line
	for _, one := range c.lines {
		hardware, rest := c.splitLabel(one.Series, c.labels[one.Series])
		line := plot.Line{
			ID: SeriesID(one.Series), Style: c.styles[one.Series], Shape: plot.Steps, Path: c.path(one, false), Marks: c.marks(one, false, linked),
			Label: hardware, Note: rest, Short: hardware + c.labelSuffix(one.Series, c.labels[one.Series]),
		}
		if c.ByGPU {
			line.Short = ""
		} else if !c.manyGPUs {
			line.Short = rest
		}
		figure.Lines = append(figure.Lines, line)
		if marks := c.marks(one, true, linked); marks != nil {
			partial = append(partial, plot.Line{ID: line.ID, Style: line.Style, Shape: plot.Steps, Path: c.path(one, true), Marks: marks, Ghost: true})
		}
	}
	figure.Lines = append(figure.Lines, partial...)
	figure.Lines = append(figure.Lines, c.changeLines(linked)...)
	for _, d := range covering(c.Deprecations, c.all) {
		if day := d.Date.Start(); !day.Before(c.From) && (c.Filter.AsOf.IsZero() || !day.After(c.Filter.AsOf)) {
			figure.Rules = append(figure.Rules, plot.Rule{X: plot.At(day), Label: c.scope(d) + " deprecated"})
		}
	}
	return figure
}

// scale is logarithmic by default where the lines span over tenfold, or the low ones would lie on the axis.
func (c historyChart) scale() plot.Kind {
	const widestLinear = 10
	low, high := math.Inf(1), 0.0
	for _, one := range c.lines {
		for i := range one.Steps {
			if value, ok := one.Steps[i].Of(c.Metric); ok {
				low, high = min(low, value), max(high, value)
			}
		}
	}
	if high > widestLinear*low {
		return cmp.Or(c.Scale, plot.Log)
	}
	return cmp.Or(c.Scale, plot.Linear)
}

// place has a Y of NaN, which breaks a line, where the step has no number.
func (c historyChart) place(step *analysis.Step) plot.Point {
	value, ok := step.Of(c.Metric)
	if !ok {
		value = math.NaN()
	}
	return plot.Point{X: max(plot.At(step.Run.Date), plot.At(c.From)), Y: value}
}

// path joins the steps that are partial, or else the others, so that a narrow run draws no cliff. It runs on to the newest
// run of the chart, as a curve stands until it is replaced. A deprecated one ends at its last run.
func (c historyChart) path(one analysis.History, partial bool) []plot.Point {
	path := make([]plot.Point, len(one.Steps), len(one.Steps)+1)
	for i := range one.Steps {
		if path[i] = c.place(&one.Steps[i]); one.Steps[i].Partial != partial {
			path[i].Y = math.NaN()
		}
	}
	if last := path[len(path)-1]; c.Deprecations.For(one.Series) == nil {
		path = append(path, plot.Point{X: max(plot.At(c.newest), last.X), Y: last.Y})
	}
	return path
}

// marks are those of the steps that are partial, or else of the others.
func (c historyChart) marks(one analysis.History, partial, linked bool) []plot.Mark {
	var picked []stepMark
	marked := math.NaN() // the value of the last mark, unless the line has broken since
	for i := range one.Steps {
		step := &one.Steps[i]
		mark := plot.Mark{Doubtful: step.Doubts != model.Doubts{}}
		if step.Partial != partial {
			marked = math.NaN()
			continue
		}
		if mark.Point = c.place(step); math.IsNaN(mark.Y) {
			marked = mark.Y
			continue
		}
		changed := step.RecipeChanged || step.ImageChanged && !c.ByGPU
		minor := math.Abs(mark.Y/marked-1) < minMarkedChange && step != one.Latest() && !mark.Doubtful
		if !changed && (c.thinned && minor || step.MadeBy.ID != step.Run.ID && mark.Y == marked) {
			continue
		}
		mark.Faint = partial || len(picked) > 0 && !changed
		move := math.Abs(math.Log(mark.Y / marked))
		if math.IsNaN(move) || step == one.Latest() {
			move = math.Inf(1)
		} else if changed {
			move = max(move, minMarkedChange)
		}
		picked, marked = append(picked, stepMark{mark, i, move}), mark.Y
	}
	if limit := max(minMarks, maxMarks/len(c.lines)); len(picked) > limit {
		slices.SortFunc(picked, func(a, b stepMark) int { return cmp.Or(cmp.Compare(b.move, a.move), cmp.Compare(b.step, a.step)) })
		picked = picked[:limit]
		slices.SortFunc(picked, func(a, b stepMark) int { return cmp.Compare(a.step, b.step) })
	}
	return c.withLabels(one, picked, linked)
}

// stepMark is the mark of a history's step. move is how far the line has moved since the mark before, as a logarithm.
type stepMark struct {
	plot.Mark
	step int
	move float64
}

func (c historyChart) withLabels(one analysis.History, picked []stepMark, linked bool) (marks []plot.Mark) {
	for _, p := range picked {
		mark, step := p.Mark, &one.Steps[p.step]
		switch {
		case mark.Faint || len(c.lines) > fewLines:
		case c.ByGPU:
			_, mark.Label = c.splitLabel(step.Series, c.Catalog.Label(step.Series))
		default:
			mark.Label = imageTags(step.Images)
		}
		if linked {
			mark.Title, mark.Href = c.describe(one, p.step), c.RunLink(step.Run.ID)
		}
		marks = append(marks, mark)
	}
	return marks
}

// describe is the tooltip of a step.
func (c historyChart) describe(one analysis.History, i int) string {
	step := &one.Steps[i]
	value := c.value(step) + " " + shortUnit(c.Metric)
	if change, ok := one.Change(i); ok {
		value += " (throughput " + number.Change(change) + ")"
	}
	lines := []string{c.labels[one.Series], value, Date(step.Run.Date) + ", run " + step.Run.ID}
	if c.ByGPU {
		lines[0] = c.Catalog.Label(step.Series) + c.labelSuffix(one.Series, lines[0])
	}
	if interval := present.Interval(&step.Estimate, c.Metric); interval != "" && !c.thinned {
		lines = append(lines, "9 times in 10: "+interval)
	}
	if step.Partial {
		lines = append(lines, "Partial: it is low only because less was measured")
	} else if step.Narrowed {
		lines = append(lines, "Narrowed: it covers much less than the curve before")
	}
	if doubts := step.Doubts.String(); doubts != "" {
		lines = append(lines, "A result near the target "+doubts)
	}
	switch images := strings.Join(step.Images, ", "); {
	case step.RecipeChanged:
		lines = append(lines, "It is the GPU's best recipe from here")
	case step.ImageChanged:
		lines = append(lines, "New image: "+images)
	case images != "" && !c.thinned:
		lines = append(lines, "Image: "+images)
	}
	return strings.Join(lines, "\n")
}

func shortUnit(metric *model.Metric) string {
	return cmp.Or(map[*model.Metric]string{
		model.TotalThroughput: "tok/s per GPU", model.CostTotal: "per M tokens", model.TotalPerMW: "tok/s per MW",
	}[metric], metric.Unit)
}

// imageTags shortens images to what tells one from the next.
func imageTags(images []string) string {
	const longest = 150 // pixels
	tags := make([]string, len(images))
	for i, image := range images {
		name, _, _ := strings.Cut(image, "@")
		tags[i] = cmp.Or(name[strings.LastIndexAny(name, ":/")+1:], image)
	}
	return plot.Shorten(strings.Join(tags, ", "), 10.5, longest)
}

// changeLines marks the changes on the lines: a triangle that points down for a regression, and up for an improvement.
// Those that are closed are faint.
func (c historyChart) changeLines(linked bool) (lines []plot.Line) {
	type place struct {
		series model.Series
		run    string
	}
	const up, down = 2, 4 // markers
	changes := map[place]*model.Change{}
	for _, change := range c.Changes {
		if at := (place{change.Series, change.Run}); changes[at] == nil {
			changes[at] = change
		}
	}
	worse, better := plot.Line{Style: plot.Style{Color: "regression", Marker: down}}, plot.Line{Style: plot.Style{Color: "improvement", Marker: up}}
	mark := func(step *analysis.Step) {
		change, point := changes[place{step.Series, step.Run.ID}], c.place(step)
		if change == nil || math.IsNaN(point.Y) {
			return
		}
		title := c.Catalog.Label(change.Series) + "\n" + present.Change(change) + "\n" + string(change.State)
		m := plot.Mark{Point: point, Faint: !change.State.IsOpen(), Title: title}
		if linked {
			m.Href = c.changeLink(change)
		}
		if change.Kind.IsRegression() {
			worse.Marks = append(worse.Marks, m)
		} else {
			better.Marks = append(better.Marks, m)
		}
	}
	for _, one := range c.lines {
		for i := range one.Steps {
			mark(&one.Steps[i])
		}
	}
	for _, line := range []plot.Line{better, worse} {
		if line.Marks != nil {
			lines = append(lines, line)
		}
	}
	return lines
}
