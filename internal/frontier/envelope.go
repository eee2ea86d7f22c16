package frontier

import "slices"

// Envelope is the best of several curves at each interactivity, such as all the recipes of one GPU.
type Envelope []Estimator

// At gives the highest estimate at a target, and the position of its curve, which is -1 where none reaches the target.
func (v Envelope) At(x float64) (Estimate, int) { return v.best(x, (*Estimator).At) }

// Line is [Envelope.At] for drawing. See [Estimator.Line].
func (v Envelope) Line(x float64) (Estimate, int) { return v.best(x, (*Estimator).Line) }

func (v Envelope) best(x float64, read func(*Estimator, float64) Estimate) (Estimate, int) {
	best, winner := Estimate{Reading: Reading{Basis: Unreachable}}, -1
	for i := range v {
		// No estimate is above its curve's peak, so most curves can be skipped.
		if front := v[i].Frontier; len(front) > 0 && front[0].Y > best.Y {
			if e := read(&v[i], x); e.Y > best.Y {
				best, winner = e, i
			}
		}
	}
	return best, winner
}

// Frontier is that of all the curves' points together. The envelope runs from its first point to its last.
func (v Envelope) Frontier() Frontier {
	var points []Point
	for i := range v {
		points = append(points, v[i].Frontier...)
	}
	return slices.Compact(Of(points))
}

// Stretch is a range of interactivity in which one curve of an envelope is the best.
type Stretch struct {
	Curve    int
	From, To float64
}

// Stretches cuts the envelope wherever another curve takes the lead, slowest first.
func (v Envelope) Stretches() []Stretch {
	const probes = 4 // in each gap: a lead that is shorter still is not worth naming
	front := v.Frontier()
	if len(front) == 0 {
		return nil
	}
	leader := func(x float64) int {
		_, i := v.Line(x)
		return i
	}
	stretches := []Stretch{{Curve: leader(front[0].X), From: front[0].X, To: front[0].X}}
	for i := 1; i < len(front); i++ {
		for probe := probes - 1.0; probe >= 0; probe-- {
			last, x := &stretches[len(stretches)-1], front[i].X-(front[i].X-front[i-1].X)*probe/probes
			if next := leader(x); next == last.Curve {
				last.To = x
			} else {
				last.To = Bisect(last.To, x, func(x float64) bool { return leader(x) == last.Curve })
				stretches = append(stretches, Stretch{Curve: next, From: last.To, To: x})
			}
		}
	}
	return stretches
}

// Bisect finds, to a millionth of the range, the last x at which something holds that holds at low and not at high.
func Bisect(low, high float64, holds func(x float64) bool) float64 {
	for range 20 {
		if middle := (low + high) / 2; holds(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
