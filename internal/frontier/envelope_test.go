package frontier_test

import (
	"fmt"
	"testing"

	"paretoboard/internal/frontier"
)

func TestAnEnvelopeChangesHandsWhereCurvesCrossOrEnd(t *testing.T) {
	line := func(x0, y0, x1, y1 float64) frontier.Estimator {
		return frontier.NewEstimator([]frontier.Sample{sample(x0, y0, 1, 0), sample(x1, y1, 1, 0)}, frontier.Log)
	}
	// The first two cross at 20 tok/s. The third is never ahead until the second ends.
	envelope := frontier.Envelope{line(10, 1600, 30, 100), line(0, 1600, 40, 100), line(5, 90, 60, 50), {}}
	if got, want := fmt.Sprintf("%.1f", flatten(envelope.Stretches())), "[0.0 10.0 20.0 1.0 20.0 40.0 2.0 40.0 60.0]"; got != want {
		t.Errorf("the stretches are %s, want %s", got, want)
	}
	for x, want := range map[float64]int{1: 0, 25: 1, 40: 1, 41: 2, 61: -1} {
		if got, winner := envelope.At(x); winner != want || winner >= 0 && got != envelope[want].At(x) {
			t.Errorf("at %v curve %d wins with %+v, want curve %d", x, winner, got, want)
		}
	}
}

func flatten(stretches []frontier.Stretch) (numbers []float64) {
	for _, s := range stretches {
		numbers = append(numbers, float64(s.Curve), s.From, s.To)
	}
	return numbers
}
