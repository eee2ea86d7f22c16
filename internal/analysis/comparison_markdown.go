package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"paretoboard/internal/frontier"
	"paretoboard/internal/markdown"
	"paretoboard/internal/number"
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

// Markdown writes the comparison as a comment for a pull request: a table of the series, worst first, then the details
// of each, folded. What doesn't fit in a comment is left out from the end, and counted.
func (c *Comparison) Markdown() string {
	var text strings.Builder
	c.writeHeading(&text)
	c.writeLowAccuracy(&text)
	if len(c.Series) == 0 {
		return text.String()
	}

	titles, rules := []string{"Series", "Verdict", "Change", "Slow, middle and fast third", "Base"}, []string{"---", "---", "--:", "---", "---"}
	withAccuracy := c.HasAccuracy()
	if withAccuracy {
		titles, rules = append(titles, "Accuracy"), append(rules, "---")
	}
	text.WriteString("\n" + markdownRow(titles...) + markdownRow(rules...))
	listed := writeWhileFits(&text, overviewBudget, c.Series, func(s *SeriesComparison) string {
		if withAccuracy {
			return markdownRow(append(s.markdownCells(), s.Accuracy.markdownCell())...)
		}
		return markdownRow(s.markdownCells()...)
	})
	if rest := len(c.Series) - listed; rest > 0 {
		fmt.Fprintf(&text, "\n%s more didn't fit in this table.\n", number.Count(rest, "series"))
	}
	detailed := writeWhileFits(&text, markdownBudget, c.Series, (*SeriesComparison).markdownDetails)
	if rest := len(c.Series) - detailed; rest > 0 {
		fmt.Fprintf(&text, "\nThe details of %s didn't fit in a comment. The comparison's page and JSON have them.\n", number.Count(rest, "series"))
	}
	fmt.Fprintf(&text, "\n<sub>Change is in throughput per GPU, over the interactivity that both frontiers cover. "+
		"It counts above %s%%, or twice that in a third. ≈ marks an estimate between two points.</sub>\n", number.Fixed(100*c.Threshold, 1))
	return text.String()
}

func (c *Comparison) writeHeading(text *strings.Builder) {
	if c.Run == nil {
		fmt.Fprintf(text, "### Changes %s: %s\n\n", c.Period(), &c.Verdicts)
	} else {
		fmt.Fprintf(text, "### Run %s: %s\n\n", markdown.Code(c.Run.ID), &c.Verdicts)
	}
	if c.Synthetic {
		text.WriteString("> **Synthetic data:** these numbers are made up, not measured.\n\n")
	}
	var sentences []string
	if c.Run != nil {
		sentences = append(sentences, fmt.Sprintf("This %s run is set against %s.", c.Run.Status, c.Against(markdown.Code)))
	}
	if vacancy := c.Vacancy(); vacancy != "" {
		sentences = append(sentences, "**"+vacancy+"**")
	}
	if len(c.URL) <= maxMarkdownURL {
		sentences = append(sentences, "[Charts and all details](<"+c.URL+">)")
	}
	text.WriteString(strings.Join(sentences, " ") + "\n")
}

// writeWhileFits writes a part for each series until the next would go past a budget, and counts those written.
func writeWhileFits(text *strings.Builder, budget int, series []*SeriesComparison, part func(*SeriesComparison) string) int {
	for i, s := range series {
		next := part(s)
		if text.Len()+len(next) > budget {
			return i
		}
		text.WriteString(next)
	}
	return len(series)
}

func (s *SeriesComparison) markdownCells() []string {
	verdict := strings.Join(s.Outcomes(), ", ")
	if s.Narrowed || s.Verdict != frontier.Unchanged && s.Verdict != frontier.New {
		verdict = "**" + verdict + "**"
	}
	if failed := s.Unrecovered(); failed > 0 && !s.AllFailed {
		verdict += ", " + number.Count(failed, "failed job")
	}
	thirds, base := number.Missing, number.Missing
	if s.Thirds != nil {
		thirds = number.Change(s.Thirds[0]) + ", " + number.Change(s.Thirds[1]) + ", " + number.Change(s.Thirds[2])
	}
	if s.BaseRun != nil {
		base = clippedCell(*s.BaseRun)
	}
	return []string{markdown.Cell(s.String()), verdict, Optional(s.Change, number.Change), thirds, base}
}

func (s *SeriesComparison) markdownDetails() string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n<details><summary>%s: %s</summary>\n\n", markdown.HTML(s.String()), strings.Join(s.Outcomes(), ", "))
	lines := s.Remarks()
	if !s.AllFailed {
		lines = append(lines, s.RangeText(), s.SweepText())
	}
	for _, line := range lines {
		if line != "" {
			text.WriteString("- " + line + "\n")
		}
	}
	writeTable(&text, "Recipe|Base|Head", s.Recipe, func(d recipe.Difference) []string {
		return []string{cmp.Or(clippedCell(d.Name), string(d.Part)), UsageText(d, d.Base, clippedCell), UsageText(d, d.Head, clippedCell)}
	})
	writeTable(&text, "At tok/s per user|Base, tok/s per GPU|Head, tok/s per GPU|Change", s.Targets, func(t TargetChange) []string {
		return []string{number.Fixed(t.Interactivity, 0), t.Base.markdownCell(), t.Head.markdownCell(), Optional(t.Change, number.Change)}
	})
	writeTable(&text, "Failed job|Load|Attempt|Measured after all", s.FailedJobs, func(job FailedJob) []string {
		recovered := "no"
		if job.Recovered {
			recovered = "yes"
		}
		return []string{job.Layout, clippedCell(job.Load()), fmt.Sprint(job.Attempt), recovered}
	})
	writeTable(&text, "Point|Load|tok/s per user|tok/s per GPU|Change per GPU|Note", s.telling(), func(p PointChange) []string {
		interactivity, throughput := p.Cells()
		return []string{p.Layout, clippedCell(p.Load()), interactivity, throughput, Optional(p.ThroughputChange, number.Change), p.Story()}
	})
	return text.String() + "\n</details>\n"
}

func (r TargetReading) markdownCell() string {
	if r.Unproven {
		return r.String() + " (over twice the best measured)"
	}
	return r.String()
}

// telling lists the points in which the curves differ. If they don't all fit in a table, those on a frontier come first.
func (s *SeriesComparison) telling() []PointChange {
	points := slices.DeleteFunc(slices.Clone(s.Points), func(p PointChange) bool { return p.Sweep == Inherited && p.Frontier != Left })
	if len(points) > maxMarkdownRows {
		order := []Fate{Entered, Left, Stayed, Off}
		slices.SortStableFunc(points, func(a, b PointChange) int { return slices.Index(order, a.Frontier) - slices.Index(order, b.Frontier) })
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

func clippedCell(text string) string {
	if runes := []rune(text); len(runes) > maxMarkdownText {
		text = string(runes[:maxMarkdownText]) + "…"
	}
	return markdown.Cell(text)
}
