package plot

import (
	"math"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/number"
)

type tick struct {
	value float64
	text  string
}

// ticks returns round values within the scale, in rising order: at most about `most` of them.
func (s scale) ticks(most int) []tick {
	var values []float64
	switch s.kind {
	case Time:
		return s.timeTicks(most)
	case Log:
		values = s.logTicks(most)
	}
	if len(values) < 2 {
		values = s.linearTicks(most)
	}
	ticks := make([]tick, len(values))
	for i, v := range values {
		ticks[i] = tick{value: v, text: tickText(v, values[len(values)-1])}
	}
	return ticks
}

func (s scale) linearTicks(most int) []float64 {
	least := (s.max - s.min) / float64(most)
	decade := math.Pow(10, math.Floor(math.Log10(least)))
	step := 10 * decade
	for _, factor := range []float64{5, 2, 1} {
		if factor*decade >= least {
			step = factor * decade
		}
	}
	var values []float64
	for i := range most + 1 {
		if v := (math.Ceil(s.min/step) + float64(i)) * step; v <= s.max {
			values = append(values, v)
		}
	}
	return values
}

// logTicks takes the densest pattern that fits. A range too short for any gives none.
func (s scale) logTicks(most int) []float64 {
	const leastRatio = 4
	if s.max/s.min < leastRatio {
		return nil
	}
	series := func(stride int, factors ...float64) (values []float64) {
		for power := int(math.Floor(math.Log10(s.min))); math.Pow10(power) <= s.max; power++ {
			for _, factor := range factors {
				if v := factor * math.Pow10(power); power%stride == 0 && v >= s.min && v <= s.max {
					values = append(values, v)
				}
			}
		}
		return values
	}
	for _, pattern := range []struct {
		factors []float64
		closest float64 // the least ratio of neighbours, which must have nearly the room of one tick
	}{{[]float64{1, 2, 3, 5}, 1.5}, {[]float64{1, 2, 5}, 2}, {[]float64{1, 3}, 3}} {
		if s.at(s.min*pattern.closest) >= 0.7/float64(most) {
			return series(1, pattern.factors...)
		}
	}
	return series(int(math.Ceil(math.Log10(s.max/s.min)/float64(most))), 1)
}

// tickText writes a round value briefly, so that it fits the margin: 0.05, 2,500, 12k, 1.5M.
func tickText(value, greatest float64) string {
	suffix := ""
	switch size := math.Abs(value); {
	case size >= 1e12 || size > 0 && size < 1e-5:
		return strconv.FormatFloat(value, 'g', 3, 64)
	case size >= 1e9:
		value, suffix = value/1e9, "G"
	case size >= 1e6:
		value, suffix = value/1e6, "M"
	case size >= 1e3 && greatest >= 1e4:
		value, suffix = value/1e3, "k"
	}
	const decimals = 9 // enough for any step, and too few to show its rounding error
	return strings.TrimSuffix(strings.TrimRight(number.Fixed(value, decimals), "0"), ".") + suffix
}

// timeTicks marks days, months or years in UTC. The first tick, and the first of each year, name the year.
func (s scale) timeTicks(most int) []tick {
	const daysPerMonth = 30.4
	start, end := time.Unix(int64(s.min), 0).UTC(), time.Unix(int64(s.max), 0).UTC()
	leastDays := (s.max - s.min) / secondsPerDay / float64(most)

	at, layout, months, days := start.Truncate(24*time.Hour), "2 Jan", 0, roundUp(leastDays, 1, 2, 4, 7, 14)
	if leastDays > 14 {
		at, layout, days = time.Date(start.Year(), 1, 1, 0, 0, 0, 0, time.UTC), "Jan", 0
		months = roundUp(leastDays/daysPerMonth, 1, 2, 3, 6, 12)
	}
	var ticks []tick
	for year := 0; !at.After(end); at = at.AddDate(0, months, days) {
		if at.Before(start) {
			continue
		}
		text := at.Format(layout)
		if at.Year() != year {
			text, year = at.Format(layout+" 2006"), at.Year()
		}
		ticks = append(ticks, tick{value: At(at), text: text})
	}
	return ticks
}

// roundUp gives the first step that is enough, or else a multiple of the last.
func roundUp(least float64, steps ...int) int {
	for _, step := range steps {
		if float64(step) >= least {
			return step
		}
	}
	last := steps[len(steps)-1]
	return last * int(math.Ceil(least/float64(last)))
}
