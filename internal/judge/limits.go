package judge

import (
	"math"

	"paretoboard/internal/curve"
)

// The least changes that count in a quiet series. TestVerdictsOnRealReruns measures what they catch.
const (
	speedLimit = 0.02
	// partMargin is what one layout or one half must move beyond the limit for all, as there are many chances for one to.
	partMargin = 0.03
	ttftLimit  = 0.5
	tpotLimit  = 0.2
)

// Noise is how far the paired points of a series can move from one run to the next by chance, as logarithms.
type Noise struct{ Speed, TTFT, TPOT float64 }

// Limits are the least changes that count, as fractions of the base. A latency also counts if it falls by the same factor.
type Limits struct {
	Speed float64 `json:"speed" doc:"For the median of all the paired points."`
	Part  float64 `json:"part" doc:"For that of one layout or half, or of throughput or interactivity alone."`
	TTFT  float64 `json:"ttft_p99"`
	TPOT  float64 `json:"tpot_p99"`
	Noisy bool    `json:"noisy" doc:"Whether the series' own reruns or repeats raised the limit of speed."`
}

func limitsOf(o Options, repeats float64) Limits {
	noise, least := math.Expm1(max(o.Noise.Speed, repeats)), speedLimit
	if o.Threshold != nil {
		least = *o.Threshold
	}
	return Limits{
		Speed: max(least, noise), Part: max(least, max(speedLimit, noise)+partMargin), Noisy: noise > least,
		TTFT: max(ttftLimit, math.Expm1(o.Noise.TTFT)), TPOT: max(tpotLimit, math.Expm1(o.Noise.TPOT)),
	}
}

// For gives the limit that applies to a shift. The latency of one layout must move by the square of the usual factor.
func (l Limits) For(s Shift) float64 {
	latency := l.TTFT
	if s.Measure == TPOT {
		latency = l.TPOT
	}
	switch {
	case s.Measure.IsLatency() && s.Scope == AllPoints:
		return latency
	case s.Measure.IsLatency():
		return (1+latency)*(1+latency) - 1
	case s.Measure == Speed && s.Scope == AllPoints:
		return l.Speed
	default:
		return l.Part
	}
}

// Counts reports whether a shift reaches its limit.
func (l Limits) Counts(s Shift) bool {
	if s.Measure.IsLatency() {
		return reaches(math.Abs(s.Move), l.For(s))
	}
	return reaches(s.Move, l.For(s))
}

// reaches reports whether a move is as large as a limit, but for rounding.
func reaches(move, limit float64) bool {
	const rounding = 1e-6 // latencies are stored in single precision
	change := math.Abs(math.Expm1(move))
	return change > rounding && change >= limit-rounding
}

// repeatNoise is twice the standard error of the median move of some pairs, as the repeats within the curves tell it.
// It takes the median spread among the repeated points, so one stalled repeat doesn't blunt the verdict.
func repeatNoise(pairs int, curves ...curve.Summary) float64 {
	var deviations []float64
	for _, marks := range curves {
		for first := 0; first < len(marks); {
			end := first + 1
			for end < len(marks) && marks[end].Repeat {
				end++
			}
			if end-first > 1 {
				if deviation := min(deviationOf(marks[first:end], Throughput), 2*deviationOf(marks[first:end], Interactivity)); deviation >= 0 {
					deviations = append(deviations, deviation)
				}
			}
			first = end
		}
	}
	// A difference has √2 times the deviation of its terms, and a median 1.25 times the error of a mean.
	return min(2*math.Sqrt2*1.25*Median(deviations)/math.Sqrt(float64(max(pairs, 1))), MaxSpeedNoise)
}

// MaxSpeedNoise is the most that is put down to chance, however noisy a series is.
const MaxSpeedNoise = 0.2

// deviationOf is the standard deviation of the logarithm of a measure among repeats, or NaN if one lacks it.
func deviationOf(repeats curve.Summary, measure Measure) float64 {
	var sum, squares float64
	for i := range repeats {
		move := newPair(&repeats[0], &repeats[i], true).Move(measure)
		sum, squares = sum+move, squares+move*move
	}
	n := float64(len(repeats))
	return math.Sqrt(max(0, squares-sum*sum/n) / (n - 1))
}
