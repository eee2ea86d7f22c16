package model

import (
	"math"
	"math/bits"
)

// Direction says which way a metric is better.
type Direction string

// The directions. A metric with Neither describes a benchmark without judging it.
const (
	Higher  Direction = "higher"
	Lower   Direction = "lower"
	Neither Direction = "neither"
)

// Axis says where a metric fits on a chart.
type Axis string

// The axes: what a user feels goes across, and what the operator gets or pays goes up.
const (
	AxisX  Axis = "x"
	AxisY  Axis = "y"
	NoAxis Axis = "none"
)

// Metric is an entry of the registry. Entries are compared by pointer.
type Metric struct {
	// Name is the metric's field in JSON and its column in tables.
	Name string `json:"name"`
	// Label is its name for people, such as "Median TTFT".
	Label string `json:"label"`
	// Group names a family of metrics, such as "Time to first token".
	Group  string    `json:"group"`
	Unit   string    `json:"unit"`
	Better Direction `json:"better"`
	Axis   Axis      `json:"axis"`

	slot   int // the place of a stored metric in Metrics, else noSlot
	derive func(*Metrics, Costs) (float64, bool)
}

const noSlot = -1

// Stored reports whether an upload can state the metric. The others are computed whenever they are read.
func (m *Metric) Stored() bool { return m.slot != noSlot }

// Of returns the metric's value for a result with these metrics, on hardware with these costs.
func (m *Metric) Of(metrics *Metrics, costs Costs) (float64, bool) {
	if m.derive != nil {
		if value, ok := m.derive(metrics, costs); ok && isFinite(value) {
			return value, true
		}
	}
	return metrics.Get(m)
}

// Slots is the number of stored metrics.
const Slots = 52

// Metrics holds the stored metrics of a result. The zero value has none: a missing metric is never 0.
type Metrics struct {
	present [(Slots + 63) / 64]uint64 // a bit for each slot
	values  [Slots]float64
}

// Get returns a stored metric. Use [Metric.Of] to show one, as that also computes what follows from the others.
func (m *Metrics) Get(metric *Metric) (float64, bool) {
	if !metric.Stored() {
		return 0, false
	}
	return m.Slot(metric.slot)
}

// Has reports whether a metric is stored.
func (m *Metrics) Has(metric *Metric) bool {
	_, ok := m.Get(metric)
	return ok
}

// Set stores a metric, which must be one that is [Metric.Stored]. NaN and infinities are missing, and so is 0 where it
// can only mean that nothing was measured: for a throughput, a TPOT or any other metric of an axis.
func (m *Metrics) Set(metric *Metric, value float64) {
	if !isFinite(value) || value == 0 && metric.Axis != NoAxis {
		m.Clear(metric)
		return
	}
	m.SetSlot(metric.slot, value)
}

// Clear makes a stored metric missing.
func (m *Metrics) Clear(metric *Metric) {
	m.present[metric.slot/64] &^= 1 << (metric.slot % 64)
	m.values[metric.slot] = 0
}

// Len counts the metrics that are present.
func (m *Metrics) Len() (count int) {
	for _, word := range m.present {
		count += bits.OnesCount64(word)
	}
	return count
}

// Span is the number of slots up to and including the last one that is present.
func (m *Metrics) Span() (span int) {
	for i, word := range m.present {
		if word != 0 {
			span = i*64 + bits.Len64(word)
		}
	}
	return span
}

// Slot returns the metric at a place of the storage order.
func (m *Metrics) Slot(slot int) (float64, bool) {
	return m.values[slot], m.present[slot/64]&(1<<(slot%64)) != 0
}

// sharesAny reports whether some metric is present in both.
func (m *Metrics) sharesAny(other *Metrics) bool {
	for i, word := range m.present {
		if word&other.present[i] != 0 {
			return true
		}
	}
	return false
}

// SetSlot stores the metric at a place of the storage order.
func (m *Metrics) SetSlot(slot int, value float64) {
	m.present[slot/64] |= 1 << (slot % 64)
	m.values[slot] = value
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
