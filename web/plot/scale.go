package plot

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const secondsPerDay = 24 * 60 * 60

// scale maps the values of an axis to fractions of its length.
type scale struct {
	kind     Kind
	min, max float64
}

// fit returns the scale of an axis that must show these values, with a little room beyond the last.
func fit(axis Axis, values []float64) scale {
	s := scale{kind: axis.Kind, min: axis.Min, max: axis.Max}
	if s.min < s.max && s.canShow(s.min) {
		return s
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if s.canShow(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	if low > high {
		low, high = 1, 1
	}
	switch s.kind {
	case Log:
		margin := math.Exp(max(0.04*(math.Log(high)-math.Log(low)), 0.1))
		s.min, s.max = low/margin, high*margin
	case Time:
		margin := max(0.02*(high-low), secondsPerDay)
		s.min, s.max = low-margin, high+margin
	default:
		s.min, s.max = min(0, 1.05*low), max(0, 1.05*high)
		if s.min == s.max {
			s.max = 1
		}
	}
	return s
}

// canShow reports whether a value has a place on a scale of this kind. The bound keeps all later arithmetic finite.
func (s scale) canShow(v float64) bool {
	const limit = 1e100
	return math.Abs(v) < limit && (s.kind != Log || v > 1/limit)
}

// at is 0 for the scale's least value and 1 for its greatest.
func (s scale) at(v float64) float64 {
	if s.kind == Log {
		return math.Log(v/s.min) / math.Log(s.max/s.min)
	}
	return (v - s.min) / (s.max - s.min)
}

// value is the inverse of at.
func (s scale) value(fraction float64) float64 {
	if s.kind == Log {
		return s.min * math.Pow(s.max/s.min, fraction)
	}
	return s.min + fraction*(s.max-s.min)
}

// String tells the script how to turn a drag into values.
func (s scale) String() string {
	return strconv.FormatFloat(s.min, 'g', -1, 64) + " " + strconv.FormatFloat(s.max, 'g', -1, 64) + " " + string(s.kind)
}

// Zoom is the part of a figure that is shown. The zero value shows it all.
type Zoom struct{ Min, Max Point }

// ParseZoom reads "xmin,xmax,ymin,ymax". The empty text is no zoom.
func ParseZoom(text string) (Zoom, error) {
	if text == "" {
		return Zoom{}, nil
	}
	var ends []float64
	words := strings.Split(text, ",")
	for _, word := range words {
		if v, err := strconv.ParseFloat(strings.TrimSpace(word), 64); err == nil && v >= 0 && (scale{}).canShow(v) {
			ends = append(ends, v)
		}
	}
	spans := func(low, high float64) bool { return high-low > 1e-6*low+1e-8 } // any less, and ticks read alike
	if len(words) != 4 || len(ends) != 4 || !spans(ends[0], ends[1]) || !spans(ends[2], ends[3]) {
		return Zoom{}, fmt.Errorf("%q is not a range: write xmin,xmax,ymin,ymax, like 20,80,0,5000", text)
	}
	return Zoom{Min: Point{X: ends[0], Y: ends[2]}, Max: Point{X: ends[1], Y: ends[3]}}, nil
}

// ZoomTo fixes the ends of both axes.
func (f *Figure) ZoomTo(zoom Zoom) {
	f.X.Min, f.X.Max, f.Y.Min, f.Y.Max = zoom.Min.X, zoom.Max.X, zoom.Min.Y, zoom.Max.Y
}
