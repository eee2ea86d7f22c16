// Package number writes numbers for people to read. Exports write them in full instead.
package number

import (
	"math"
	"strconv"
	"strings"

	"paretoboard/internal/model"
)

// Missing stands where there is no number, so that nobody takes a gap for a zero.
const Missing = "–"

// Format gives three significant digits, and every digit before the point: 0.0123, 4.50, 67.8, 12,345.
// Reruns of a benchmark differ by about 1%, so more would be noise.
func Format(value float64) string {
	size := math.Abs(value)
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return Missing
	case size == 0:
		return "0"
	case size < 1e-6 || size >= 1e15:
		return strconv.FormatFloat(value, 'e', 2, 64)
	}
	// The factor moves a value that rounds up to a power of ten, such as 9.996, into that power's decade.
	decade := int(math.Floor(math.Log10(size / 0.9995)))
	return Fixed(value, max(0, 2-decade))
}

// Fixed gives a number of decimals, with commas between thousands and a true minus sign.
func Fixed(value float64, decimals int) string {
	text := strconv.FormatFloat(math.Abs(value), 'f', decimals, 64)
	whole := strings.IndexByte(text, '.')
	if whole < 0 {
		whole = len(text)
	}
	for at := whole - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	if value < 0 && strings.Trim(text, "0.") != "" {
		return "−" + text
	}
	return text
}

// Count gives a whole number with its noun: "1 run", "1,462 results". A noun that ends in s is its own plural.
func Count(n int, noun string) string {
	if n != 1 && !strings.HasSuffix(noun, "s") {
		noun += "s"
	}
	return Fixed(float64(n), 0) + " " + noun
}

// Change gives a fraction as a signed percentage: 0.123 is "+12.3%".
func Change(fraction float64) string {
	text := Fixed(100*fraction, 1)
	if fraction > 0 && text != "0.0" {
		text = "+" + text
	}
	return text + "%"
}

// WithUnit formats a value in a unit of the metric registry: "$0.123", "1,234 tok/s".
func WithUnit(value float64, unit string) string {
	if unit == "$" {
		return "$" + Format(value)
	}
	return Format(value) + " " + unit
}

// Metric formats a result's metric without its unit, or gives [Missing].
func Metric(metric *model.Metric, result *model.Result, costs model.Costs) string {
	value, ok := metric.Of(&result.Metrics, costs)
	switch {
	case !ok:
		return Missing
	case metric.Better == model.Neither && value == math.Trunc(value):
		return Fixed(value, 0) // a count of requests or tokens
	default:
		return Format(value)
	}
}
