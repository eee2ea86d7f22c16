package trend

import (
	"slices"
	"time"

	"paretoboard/internal/judge"
)

const (
	// StaleRuns is the number of a series' last runs that tell how often it is measured.
	StaleRuns = 12
	// regularDays is the least number of days with a run that makes a habit.
	regularDays = 4
	// StaleAfter is the least time without a run after which a series can be stale, so that a long weekend isn't enough.
	StaleAfter = 4 * day
	day        = 24 * time.Hour
)

// Stale reports whether a series was measured regularly, and has now gone without a run for three times its usual gap
// and for longer than its longest. dates are those of its last runs, in order. Only whole days count.
func Stale(dates []time.Time, now time.Time) (usualDays float64, stale bool) {
	var gaps []float64
	for i := 1; i < len(dates); i++ {
		if gap := daysBetween(dates[i-1], dates[i]); gap > 0 {
			gaps = append(gaps, gap)
		}
	}
	if len(gaps)+1 < regularDays {
		return 0, false
	}
	usual, longest, age := judge.Median(gaps), slices.Max(gaps), daysBetween(dates[len(dates)-1], now)
	// Three gaps in four must be about the usual one.
	regular := gaps[len(gaps)-1-len(gaps)/4] <= 3*usual
	return usual, regular && age > max(3*usual, longest, float64(StaleAfter/day))
}

func daysBetween(from, to time.Time) float64 {
	return float64(to.Truncate(day).Sub(from.Truncate(day)) / day)
}
