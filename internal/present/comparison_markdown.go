package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/judge"
	"paretoboard/internal/markdown"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/plan"
	"paretoboard/internal/recipe"
)

// GitHub takes comments of up to 65,536 characters. These budgets are in bytes, and leave room for a job's own lines.
const (
	markdownBudget = 60_000
	overviewBudget = 30_000
	// maxMarkdownRows bounds each table of a series, maxMarkdownText a user's text in characters, and maxMarkdownURL the link.
	maxMarkdownRows = 20
	maxMarkdownText = 160
	maxMarkdownURL  = 4000
)

// ComparisonMarkdown writes the comparison as a comment for a pull request: a table of the series, worst first, then the details
// of each, folded. What doesn't fit in a comment is left out from the end, and counted.
func ComparisonMarkdown(c *analysis.Comparison) string {
	var text strings.Builder
	writeHeading(&text, c)
	writeAccuracyWarnings(&text, c)
	writeMissingJobs(&text, c)
	writeSLO(&text, c)
	if len(c.Series) == 0 {
		return text.String()
	}

	titles := []string{"Series", "Verdict", "Speed", "p99 TTFT", "p99 TPOT", "Search space", "Base"}
	rules := []string{"---", "---", "--:", "--:", "--:", "---", "---"}
	withAccuracy := c.HasAccuracy()
	if withAccuracy {
		titles, rules = append(titles, "Accuracy"), append(rules, "---")
	}
	text.WriteString("\n" + markdownRow(titles...) + markdownRow(rules...))
	listed := writeWhileFits(&text, overviewBudget, c.Series, func(s *analysis.SeriesComparison) string {
		if withAccuracy {
			return markdownRow(append(markdownCells(s), accuracyCell(s.Accuracy))...)
		}
		return markdownRow(markdownCells(s)...)
	})
	if rest := len(c.Series) - listed; rest > 0 {
		fmt.Fprintf(&text, "\n%s more didn't fit in this table.\n", number.Count(rest, "series"))
	}
	detailed := writeWhileFits(&text, markdownBudget, c.Series, markdownDetails)
	if rest := len(c.Series) - detailed; rest > 0 {
		fmt.Fprintf(&text, "\nThe details of %s didn't fit in a comment. The comparison's page and JSON have them.\n", number.Count(rest, "series"))
	}
	fmt.Fprintf(&text, "\n<sub>Speed and latency are medians over the points that were measured again, in bold where they are beyond the series' noise. "+
		"The search space is what adding and dropping points did to the frontier, and counts above %s%%. "+
		"≈ marks an estimate between two points, by the rule %s.</sub>\n",
		number.Fixed(100*c.Threshold, 1), c.Estimate)
	return text.String()
}

func writeHeading(text *strings.Builder, c *analysis.Comparison) {
	if c.Run == nil {
		fmt.Fprintf(text, "### Changes %s: %s\n\n", Period(c), Verdicts(c.Verdicts))
	} else {
		fmt.Fprintf(text, "### Run %s: %s\n\n", markdown.Code(c.Run.ID), Verdicts(c.Verdicts))
	}
	if c.Synthetic {
		text.WriteString("> **Synthetic data:** these numbers are made up, not measured.\n\n")
	}
	text.WriteString(Summary(c, SeriesName, clippedCode) + "\n\n")
	var sentences []string
	if c.Run != nil {
		sentences = append(sentences, fmt.Sprintf("This %s run is set against %s.", c.Run.Status, Base(c, markdown.Code)))
	}
	if reason := NothingComparedReason(c); reason != "" && len(c.Series) > 0 {
		sentences = append(sentences, "**"+reason+"**")
	}
	if len(c.URL) <= maxMarkdownURL {
		sentences = append(sentences, "[Charts and all details](<"+c.URL+">)")
	}
	text.WriteString(strings.Join(sentences, " ") + "\n")
}

// writeWhileFits writes a part for each series until the next would go past a budget, and counts those written.
func writeWhileFits(text *strings.Builder, budget int, series []*analysis.SeriesComparison, part func(*analysis.SeriesComparison) string) int {
	for i, s := range series {
		next := part(s)
		if text.Len()+len(next) > budget {
			return i
		}
		text.WriteString(next)
	}
	return len(series)
}

func markdownCells(s *analysis.SeriesComparison) []string {
	verdict := strings.Join(Outcomes(&s.SeriesVerdict), ", ")
	if s.Narrowed || s.Verdict != frontier.Unchanged && s.Verdict != frontier.New {
		verdict = "**" + verdict + "**"
	}
	if failed := s.Unrecovered(); failed > 0 && !s.AllFailed {
		verdict += ", " + number.Count(failed, "failed job")
	}
	base := number.Missing
	if s.BaseRun != nil {
		base = clippedCell(*s.BaseRun)
	}
	cells, v := []string{markdown.Cell(s.String()), verdict}, &s.SeriesVerdict
	for _, cell := range []Cell{SpeedCell(v), LatencyCell(v, judge.TTFT), LatencyCell(v, judge.TPOT), SweepCell(v)} {
		if cell.Better || cell.Worse {
			cell.Text = "**" + cell.Text + "**"
		}
		cells = append(cells, cell.String())
	}
	return append(cells, base)
}

func markdownDetails(s *analysis.SeriesComparison) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n<details><summary>%s: %s</summary>\n\n", markdown.HTML(s.String()), strings.Join(Outcomes(&s.SeriesVerdict), ", "))
	lines := append([]string{SeriesSummary(s, clippedCode), StalledJobs(s, clippedCode)}, Remarks(s)...)
	if s.PairedPoints >= judge.MinPoints {
		lines = append(lines, Limits(s.Limits))
	}
	if !s.AllFailed {
		lines = append(lines, Frontier(s), Range(s), Sweep(s))
	}
	for _, line := range lines {
		if line != "" {
			text.WriteString("- " + line + "\n")
		}
	}
	writeTable(&text, "Recipe|Base|Head", s.Recipe, func(d recipe.Difference) []string {
		return []string{cmp.Or(clippedCell(d.Name), string(d.Part)), Usage(d, d.Base, clippedCell), Usage(d, d.Head, clippedCell)}
	})
	writeTable(&text, "At tok/s per user|Base, tok/s per GPU|Head, tok/s per GPU|Change", s.AllTargets(), func(t analysis.TargetChange) []string {
		return []string{Target(t.Interactivity), readingCell(t.Base), readingCell(t.Head), Optional(t.Change, number.Change)}
	})
	writeTable(&text, "Failed job|Load|Attempt|Measured after all", s.FailedJobs, func(job analysis.FailedJob) []string {
		recovered := "no"
		if job.Recovered {
			recovered = "yes"
		}
		return []string{job.Layout, clippedCell(Load(job.Place)), fmt.Sprint(job.Attempt), recovered}
	})
	writeTable(&text, "Point|Load|tok/s per user|tok/s per GPU|Change per GPU|p99 TTFT|p99 TPOT|Note", changedPoints(s), func(p analysis.PointChange) []string {
		interactivity, throughput := PointValues(p)
		return []string{
			strings.TrimSpace(p.Layout + " " + clippedCell(p.Settings)), clippedCell(Load(p.Place)), interactivity, throughput,
			Optional(p.ThroughputChange, number.Change), Optional(p.TTFTChange, Factor), Optional(p.TPOTChange, Factor), PointNote(p),
		}
	})
	return text.String() + "\n</details>\n"
}

func readingCell(r analysis.TargetReading) string {
	if r.Unproven {
		return Reading(r) + " (over twice the best measured)"
	}
	return Reading(r)
}

// changedPoints lists the points in which the curves differ. If they don't all fit in a table, those on a frontier come first.
func changedPoints(s *analysis.SeriesComparison) []analysis.PointChange {
	points := slices.DeleteFunc(slices.Clone(s.Points), func(p analysis.PointChange) bool { return p.Sweep == analysis.Inherited && p.Frontier != analysis.Left })
	if len(points) > maxMarkdownRows {
		order := []analysis.PointStatus{analysis.Entered, analysis.Left, analysis.Stayed, analysis.Off}
		slices.SortStableFunc(points, func(a, b analysis.PointChange) int {
			return slices.Index(order, a.Frontier) - slices.Index(order, b.Frontier)
		})
	}
	return points
}

// writeTable writes the first rows of a table, unless it has none. Pipes separate its titles.
func writeTable[Row any](text *strings.Builder, titles string, rows []Row, cells func(Row) []string) {
	if len(rows) == 0 {
		return
	}
	header := strings.Split(titles, "|")
	text.WriteString("\n" + markdownRow(header...) + markdownRow(slices.Repeat([]string{"---"}, len(header))...))
	for _, row := range rows[:min(len(rows), maxMarkdownRows)] {
		text.WriteString(markdownRow(cells(row)...))
	}
	if rest := len(rows) - maxMarkdownRows; rest > 0 {
		fmt.Fprintf(text, "\nAnd %s more.\n", number.Fixed(float64(rest), 0))
	}
}

func markdownRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func clippedCell(text string) string { return markdown.Cell(clipped(text)) }

func clippedCode(text string) string { return markdown.Code(clipped(text)) }

func clipped(text string) string {
	if runes := []rune(text); len(runes) > maxMarkdownText {
		return string(runes[:maxMarkdownText]) + "…"
	}
	return text
}

// accuracyCell marks a score that fell, or is low.
func accuracyCell(a *analysis.AccuracyChange) string {
	switch {
	case a == nil:
		return number.Missing
	case a.IsLow():
		return "**low**: " + clippedCell(a.Task) + " " + AccuracyChange(a)
	case a.Fell:
		return "**fell**: " + clippedCell(a.Task) + " " + AccuracyChange(a)
	default:
		return clippedCell(a.Task) + " " + AccuracyChange(a)
	}
}

// writeAccuracyWarnings warns of each task that fell or is low, whether or not the comparison has results of its series.
func writeAccuracyWarnings(text *strings.Builder, c *analysis.Comparison) {
	write := func(title string, flagged []*analysis.AccuracyChange) {
		for _, a := range flagged[:min(len(flagged), maxMarkdownRows)] {
			fmt.Fprintf(text, "\n> **%s:** %s on %s. %s\n", title, clippedCode(SeriesName(a.Series)), clippedCode(a.Task), a.Finding)
		}
		if rest := len(flagged) - maxMarkdownRows; rest > 0 {
			fmt.Fprintf(text, "\n> **%s** in %s more.\n", title, number.Fixed(float64(rest), 0))
		}
	}
	write("Low accuracy", c.LowAccuracy)
	write("Accuracy fell", slices.DeleteFunc(slices.Clone(c.FallenAccuracy), (*analysis.AccuracyChange).IsLow))
}

// writeMissingJobs names the planned jobs that never reported.
func writeMissingJobs(text *strings.Builder, c *analysis.Comparison) {
	missing := slices.DeleteFunc(slices.Clone(c.MissingPoints), func(p model.MissingPoints) bool { return len(p.Missing) == 0 })
	if len(missing) == 0 {
		return
	}
	text.WriteString("\n> **Planned jobs that never reported:**\n")
	for _, p := range missing[:min(len(missing), maxMarkdownRows)] {
		fmt.Fprintf(text, "> - %s: %s at concurrency %s\n", clippedCode(p.Series.String()), clippedCode(p.Layout), clipped(plan.Join(p.Missing)))
	}
	if rest := len(missing) - maxMarkdownRows; rest > 0 {
		fmt.Fprintf(text, "> - and those of %s, which the run's page lists\n", number.Count(rest, "more layout"))
	}
}
