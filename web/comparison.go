package web

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
	"paretoboard/web/plot"
)

const (
	// maxComparisonCards is how many series have their charts on one page. The rest are a click away.
	maxComparisonCards = 12
	comparisonHeight   = 440
	// focusParameter holds the [SeriesID] of the one series whose chart to show.
	focusParameter = "series"
)

// ComparisonView is a comparison on a page: that of a run, or that of two dates.
type ComparisonView struct {
	Selection
	Comparison *analysis.Comparison
}

// Focused returns the series that the request picks, or nil. A comparison of one series needs no picking.
func (v ComparisonView) Focused() *analysis.SeriesComparison {
	for _, s := range v.Comparison.Series {
		if SeriesID(s.Series) == v.Query.Get(focusParameter) || len(v.Comparison.Series) == 1 {
			return s
		}
	}
	return nil
}

func (v ComparisonView) cards() []*analysis.SeriesComparison {
	if s := v.Focused(); s != nil {
		return []*analysis.SeriesComparison{s}
	}
	return v.Comparison.Series[:min(len(v.Comparison.Series), maxComparisonCards)]
}

func (v ComparisonView) cardLink(s *analysis.SeriesComparison, cards []*analysis.SeriesComparison) string {
	id := SeriesID(s.Series)
	if slices.Contains(cards, s) {
		return "#series-" + id
	}
	return v.With(focusParameter, id).Here() + "#series-" + id
}

func (v ComparisonView) series() []model.Series {
	series := make([]model.Series, len(v.Comparison.Series))
	for i, s := range v.Comparison.Series {
		series[i] = s.Series
	}
	return series
}

// fileLink links to the comparison in another form, such as ".md". prefix is that of the API, or empty.
func (v ComparisonView) fileLink(f Frame, prefix, extension string) string {
	if v.Comparison.Run == nil {
		return f.To(prefix + v.Path + extension)
	}
	return f.To(prefix + v.Path + "/comparison" + extension)
}

// apiLink keeps only the parameters that the API takes, as it refuses any other.
func (v ComparisonView) apiLink(extension string) string {
	f := v.Only("threshold", "slo", "estimate", "interactivity", "as_of", "base")
	if v.Comparison.Run == nil {
		f = v.Only("threshold", "slo", "estimate", "interactivity", "as_of", "from", "to")
	}
	maps.Copy(f.Query, v.filterQuery())
	return v.fileLink(f, "/api/v1", extension)
}

func (v ComparisonView) thresholds() []float64 {
	usual := []float64{0.02, frontier.DefaultThreshold, 0.1, 0.2, v.Comparison.Threshold}
	slices.Sort(usual)
	return slices.Compact(usual)
}

// outcomeTone is the class of a verdict, or of another outcome.
func outcomeTone(outcome string) string {
	switch outcome {
	case string(frontier.Improved):
		return "good"
	case string(frontier.Regressed), present.OutcomeAllFailed, present.OutcomeAccuracyFell:
		return "bad"
	case string(frontier.New), string(frontier.Unchanged):
		return ""
	default:
		return "warn"
	}
}

// tone is that of the comparison as a whole.
func (v ComparisonView) tone() string {
	switch counts := present.OutcomeCounts(v.Comparison.Verdicts); {
	case v.Comparison.Verdicts.AccuracyFell > 0:
		return "bad"
	case len(counts) > 0:
		return outcomeTone(counts[0].Outcome)
	default:
		return ""
	}
}

// changeTone colours a change only where it is beyond a threshold.
func changeTone(change *float64, threshold float64) string {
	switch {
	case change == nil:
		return "muted"
	case *change > threshold:
		return "good"
	case *change < -threshold:
		return "bad"
	default:
		return ""
	}
}

func cellTone(cell present.Cell) string {
	switch {
	case cell.Text == number.Missing:
		return "muted"
	case cell.Better || cell.Worse:
		return outcomeTone(string(frontier.VerdictOf(cell.Better, cell.Worse)))
	default:
		return ""
	}
}

// estimateCell colours the change of an estimate only where it is beyond the threshold, and the verdict bears it out.
func (v ComparisonView) estimateCell(s *analysis.SeriesComparison, target *analysis.TargetChange) present.Cell {
	switch {
	case target == nil || s.Base == nil || target.Base.Throughput == nil && target.Head.Throughput == nil:
		return present.Cell{Text: number.Missing}
	case target.Head.Throughput == nil:
		return present.Cell{Text: "range lost", Worse: s.Verdict.Worse() || s.Narrowed}
	case target.Change == nil:
		return present.Cell{Text: "range gained", Better: s.Verdict.Better()}
	}
	cell := present.Cell{
		Text:   number.Change(*target.Change),
		Better: *target.Change > v.Comparison.Threshold && s.Verdict.Better(), Worse: *target.Change < -v.Comparison.Threshold && s.Verdict.Worse(),
	}
	if target.Base.Basis == frontier.Interpolated || target.Head.Basis == frontier.Interpolated {
		cell.Text = "≈ " + cell.Text
	}
	return cell
}

// pointCell colours the change of one point where it is beyond the limit for a part of the curve.
func pointCell(s *analysis.SeriesComparison, change *float64) present.Cell {
	if change == nil {
		return present.Cell{Text: number.Missing}
	}
	return present.Cell{Text: number.Change(*change), Better: *change >= s.Limits.Part, Worse: *change <= -s.Limits.Part}
}

func latencyPointCell(change *float64, limit float64) present.Cell {
	if change == nil {
		return present.Cell{Text: number.Missing}
	}
	return present.Cell{Text: present.Factor(*change), Better: 1/(1+*change) >= 1+limit, Worse: *change >= limit}
}

func pointCounts(s *analysis.SeriesComparison) string {
	after := strconv.Itoa(len(s.HeadPlot.Points))
	if s.BaseRun == nil {
		return after
	}
	return strconv.Itoa(len(s.BasePlot.Points)) + " → " + after
}

// comparisonFigure draws both frontiers, with the gain or loss between them shaded.
func (f Frame) comparisonFigure(s *analysis.SeriesComparison) plot.Figure {
	head := f.curveLine(s.HeadPlot, s.Rule, "Head", plot.Style{Color: f.Palette.Color(s.Hardware)})
	base := f.curveLine(s.BasePlot, s.Rule, "Base", plot.Style{Dash: 1, Marker: 1})
	return plot.Figure{
		Title: "The frontiers of " + f.fullName(s.Series) + " before and after",
		X:     plot.AxisOf(s.HeadPlot.Axes.X, plot.Linear), Y: plot.AxisOf(s.HeadPlot.Axes.Y, plot.Linear),
		Lines: slices.DeleteFunc([]plot.Line{head, base}, func(line plot.Line) bool { return len(line.Marks) == 0 }),
		Areas: plot.Gap(base, head),
	}
}

func (f Frame) comparisonSheet(s *analysis.SeriesComparison, figure plot.Figure) Sheet {
	sheet := Sheet{Title: f.fullName(s.Series), Subtitle: capitalized(present.Headline(&s.SeriesVerdict)), Height: comparisonHeight, Notes: present.Remarks(s)}
	for _, line := range figure.Lines {
		run := s.HeadPlot.Run
		if line.Label == "Base" {
			run = s.BasePlot.Run
		}
		sheet.Legend = append(sheet.Legend, LegendEntry{Style: line.Style, Label: fmt.Sprintf("%s: run %s, %s", line.Label, run.ID, Date(run.Date))})
	}
	if text := present.Range(s); text != "" {
		sheet.Notes = append(sheet.Notes, text+" Green is throughput gained, and red is throughput lost.")
	}
	return sheet
}
