package frontier

import "math"

// cubic is one piece of Steffen's monotone spline (Astronomy and Astrophysics 239, 443), over shares from 0 to 1.
type cubic struct{ from, to, fromSlope, toSlope float64 }

// endSlope gives a spline's slope at an end, from the three points there. The end comes first.
type endSlope func(end, next, third Point) float64

// cubicAt gives the piece that ends at point i. The points have rising X, and a Y that only rises or only falls.
func cubicAt(points []Point, i int, end endSlope) cubic {
	slope := func(i int) float64 {
		switch last := len(points) - 1; {
		case last == 1:
			return secant(points[0], points[1])
		case i == 0:
			return end(points[0], points[1], points[2])
		case i == last:
			return end(points[last], points[last-1], points[last-2])
		default:
			return innerSlope(points[i-1], points[i], points[i+1])
		}
	}
	span := points[i].X - points[i-1].X
	return cubic{from: points[i-1].Y, to: points[i].Y, fromSlope: slope(i-1) * span, toSlope: slope(i) * span}
}

func secant(a, b Point) float64 { return (b.Y - a.Y) / (b.X - a.X) }

// innerSlope is that of the parabola through three points, at the middle one, but at most twice either secant.
func innerSlope(a, b, c Point) float64 {
	before, after := secant(a, b), secant(b, c)
	parabola := (before*(c.X-b.X) + after*(b.X-a.X)) / (c.X - a.X)
	return math.Copysign(min(math.Abs(parabola), 2*math.Abs(before), 2*math.Abs(after)), before)
}

// naturalEnd leaves the spline unbent at its end.
func naturalEnd(end, next, third Point) float64 {
	return (3*secant(end, next) - innerSlope(end, next, third)) / 2
}

// parabolicEnd follows the parabola through the three points, as far as the piece stays monotone.
func parabolicEnd(end, next, third Point) float64 {
	own := secant(end, next)
	parabola := own + (own-secant(next, third))*(next.X-end.X)/(third.X-end.X)
	return own * clamp(parabola/own, 0, 2)
}

func (c cubic) at(share float64) float64 {
	rise := c.to - c.from
	return c.from + share*(c.fromSlope+share*(3*rise-2*c.fromSlope-c.toSlope+share*(c.fromSlope+c.toSlope-2*rise)))
}

func (c cubic) slopeAt(share float64) float64 {
	rise := c.to - c.from
	return c.fromSlope + share*(2*(3*rise-2*c.fromSlope-c.toSlope)+3*share*(c.fromSlope+c.toSlope-2*rise))
}

// reaches gives the share at which a rising piece has a value. It takes Newton's steps, or halves the range where one
// would leave it.
func (c cubic) reaches(value float64) float64 {
	const tolerance, maxSteps = 1e-12, 60
	low, high, share := 0.0, 1.0, clamp((value-c.from)/(c.to-c.from), 0, 1)
	for range maxSteps {
		short := value - c.at(share)
		if short > 0 {
			low = share
		} else {
			high = share
		}
		next := share + short/c.slopeAt(share)
		if !(low <= next && next <= high) {
			next = (low + high) / 2
		}
		if math.Abs(next-share) < tolerance {
			return next
		}
		share = next
	}
	return share
}
