package web

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
	"paretoboard/internal/quality"
)

const (
	// recentDays is how far back the recent jobs reach, from the last that ran.
	recentDays = 30
	// mostPeriods is how many bars a row has room for.
	mostPeriods = 90
)

// jobTable is job success on each kind of hardware, on one axis of time.
type jobTable struct {
	period quality.Period
	// starts holds the periods that are drawn, and last is when the last job ran.
	starts []time.Time
	last   time.Time
	rows   []*jobRow
}

type jobRow struct {
	hardware    string
	recent, all quality.Jobs
	// periods has an element for each of the table's starts.
	periods []quality.Jobs
}

// jobTable returns nil where no job ran.
func (p Accuracy) jobTable() *jobTable {
	ran := slices.DeleteFunc(slices.Clone(p.JobCounts), func(count model.JobCount) bool { return count.Total == 0 })
	if len(ran) == 0 {
		return nil
	}
	t := &jobTable{period: p.Period, last: ran[len(ran)-1].Date}
	first := p.Period.Start(ran[0].Date)
	for start := p.Period.Start(t.last); !start.Before(first) && len(t.starts) < mostPeriods; start = p.Period.Start(start.Add(-time.Hour)) {
		t.starts = append(t.starts, start)
	}
	slices.Reverse(t.starts)

	rows, recently := map[string]*jobRow{}, quality.Day.Start(t.last).AddDate(0, 0, 1-recentDays)
	for _, count := range ran {
		row := rows[count.Hardware]
		if row == nil {
			row = &jobRow{hardware: count.Hardware, periods: make([]quality.Jobs, len(t.starts))}
			rows[count.Hardware], t.rows = row, append(t.rows, row)
		}
		if row.all = row.all.Plus(count); !count.Date.Before(recently) {
			row.recent = row.recent.Plus(count)
		}
		if i, drawn := slices.BinarySearchFunc(t.starts, p.Period.Start(count.Date), time.Time.Compare); drawn {
			row.periods[i] = row.periods[i].Plus(count)
		}
	}
	slices.SortFunc(t.rows, func(a, b *jobRow) int { return strings.Compare(a.hardware, b.hardware) })
	return t
}

// barFill is the part of a period's place that its bar takes.
const barFill = 0.86

// at is a place across a period's bar, from 0 at its left edge to 1 at its right.
func (t *jobTable) at(i int, across float64) string {
	return svgShare((float64(i) + across*barFill) / float64(len(t.starts)))
}

// dateTick is the date over a bar.
type dateTick struct{ text, x, anchor string }

// ticks dates the first bar, the last, and two between them.
func (t *jobTable) ticks() (ticks []dateTick) {
	const gaps = 3
	last := len(t.starts) - 1
	for step := range min(last, gaps) + 1 {
		i, across, anchor := step*last/max(min(last, gaps), 1), 0.5, "middle"
		switch {
		case last <= gaps: // wide bars have room for their own dates
		case i == 0:
			across, anchor = 0, "start"
		case i == last:
			across, anchor = 1, "end"
		}
		ticks = append(ticks, dateTick{t.label(i), t.at(i, across), anchor})
	}
	return ticks
}

func (t *jobTable) label(i int) string {
	if t.period == quality.Month {
		return t.starts[i].Format("2006-01")
	}
	return Date(t.starts[i])
}

func (t *jobTable) describe(i int, jobs quality.Jobs) string {
	when := t.label(i)
	if t.period == quality.Week {
		when = "Week of " + when
	}
	return fmt.Sprintf("%s: %s of %s succeeded (%s)", when, number.Fixed(float64(jobs.Succeeded), 0), number.Count(jobs.Total, "job"), successText(jobs))
}

func successText(jobs quality.Jobs) string {
	rate, ok := jobs.Rate()
	if !ok {
		return number.Missing
	}
	return present.Percent(rate)
}
