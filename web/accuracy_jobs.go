package web

import (
	"fmt"
	"slices"
	"time"

	"paretoboard/internal/number"
	"paretoboard/internal/present"
	"paretoboard/internal/quality"
	"paretoboard/internal/report"
)

// mostPeriods is how many bars a row has room for.
const mostPeriods = 90

// jobTable lays job success out on one axis of time.
type jobTable struct {
	report.JobSuccess
	// starts holds the periods that are drawn.
	starts []time.Time
}

// jobTable returns nil where no job ran.
func (p Accuracy) jobTable() *jobTable {
	if len(p.Jobs.Periods) == 0 {
		return nil
	}
	t := &jobTable{JobSuccess: p.Jobs}
	first := slices.MinFunc(t.Periods, func(a, b quality.Success) int { return a.Start.Compare(b.Start) }).Start
	for start := t.Period.Start(t.Totals.Last); !start.Before(first) && len(t.starts) < mostPeriods; start = t.Period.Start(start.Add(-time.Hour)) {
		t.starts = append(t.starts, start)
	}
	slices.Reverse(t.starts)
	return t
}

// bars gives the jobs of some hardware in each of the table's periods.
func (t *jobTable) bars(hardware string) []quality.Jobs {
	bars := make([]quality.Jobs, len(t.starts))
	for _, period := range t.Periods {
		if i, drawn := slices.BinarySearchFunc(t.starts, period.Start, time.Time.Compare); drawn && period.Hardware == hardware {
			bars[i] = period.Jobs
		}
	}
	return bars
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
	if t.Period == quality.Month {
		return t.starts[i].Format("2006-01")
	}
	return Date(t.starts[i])
}

func (t *jobTable) describe(i int, jobs quality.Jobs) string {
	when := t.label(i)
	if t.Period == quality.Week {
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
