package model

import (
	"cmp"
	"math"
	"slices"
)

// Point is the place of a measurement within its series.
type Point struct {
	Layout Layout
	// Concurrency is the number of requests kept in flight, or 0 for a load set by rate alone.
	Concurrency int
	// RequestRate is in requests a second, or 0 for a load set by concurrency alone.
	RequestRate float64
	// KVOffload says where the KV cache is offloaded to, such as "dram-lmcache", and is empty for nowhere.
	KVOffload string
	// Fingerprint tells apart the recipes that are swept within one series. It may be empty.
	Fingerprint string
}

// WithoutFingerprint is the point's layout, load and offloading, which all its recipes share.
func (p Point) WithoutFingerprint() Point {
	p.Fingerprint = ""
	return p
}

// Compare orders points by layout, then by load.
func (p Point) Compare(other Point) int {
	if p.Layout != other.Layout {
		return p.Layout.Compare(other.Layout)
	}
	return cmp.Or(
		cmp.Compare(p.Concurrency, other.Concurrency),
		cmp.Compare(p.RequestRate, other.RequestRate),
		cmp.Compare(p.KVOffload, other.KVOffload),
		cmp.Compare(p.Fingerprint, other.Fingerprint),
	)
}

// Recipe is what was served. Any field may be empty.
type Recipe struct {
	Image      string `json:"image,omitzero"`
	Checkpoint string `json:"checkpoint,omitzero"`
	// Flags is the server's command line, or just its flags, quoted for a POSIX shell.
	Flags string `json:"flags,omitzero"`
	// Env is the server's variables as NAME=value words, sorted by name and quoted for a POSIX shell.
	Env string `json:"env,omitzero"`
}

func (r Recipe) fields() [4]string { return [...]string{r.Image, r.Checkpoint, r.Flags, r.Env} }

// Extra is a numeric field that the registry doesn't know.
type Extra struct {
	Name  string
	Value float64
}

// Result is one measurement of a point in a run.
type Result struct {
	// ID and Upload are given by the store.
	ID     int64
	Upload int64
	// Run is shared by all the results of the run.
	Run     *Run
	Attempt int
	// Series has the names as uploaded on the way into the store, and the catalog's keys on the way out.
	Series Series
	Point
	Recipe  Recipe
	Metrics Metrics
	// Extras are sorted by name.
	Extras []Extra
	// Failed marks a benchmark in which no request succeeded, or over half were in error.
	Failed bool
	// Withdrawn marks a result whose upload was taken back.
	Withdrawn bool
}

// Counts reports whether the result can stand for its point.
func (r *Result) Counts() bool { return !r.Failed && !r.Withdrawn }

// Complete fills in the throughputs that follow from the others, and drops an uploaded interactivity that a TPOT
// overrules. The layout must be resolved.
func (r *Result) Complete() {
	m := &r.Metrics
	total, hasTotal := m.Get(TotalThroughput)
	output, hasOutput := m.Get(OutputThroughput)
	input, hasInput := m.Get(InputThroughput)
	switch {
	case !hasTotal && hasOutput && hasInput:
		m.Set(TotalThroughput, input+output)
	case hasTotal && hasOutput && !hasInput && total > output:
		m.Set(InputThroughput, total-output)
	case hasTotal && hasInput && !hasOutput && total > input:
		m.Set(OutputThroughput, total-input)
	}
	r.completePoolRate(DecodeThroughput, OutputThroughput, r.Layout.Decode)
	r.completePoolRate(PrefillThroughput, InputThroughput, r.Layout.Prefill)

	for stat, interactivity := range Interactivity {
		if m.Has(TPOT[stat]) {
			m.Clear(interactivity)
		}
	}
}

func (r *Result) completePoolRate(perPool, perGPU *Metric, pool Pool) {
	if rate, ok := r.Metrics.Get(perGPU); ok && pool.GPUs > 0 && !r.Metrics.Has(perPool) {
		r.Metrics.Set(perPool, rate*float64(r.Layout.GPUs)/float64(pool.GPUs))
	}
}

// ValueCount counts the values that the result states: its metrics, extras and fields of the recipe.
func (r *Result) ValueCount() int {
	count := r.Metrics.Len() + len(r.Extras)
	for _, field := range r.Recipe.fields() {
		if field != "" {
			count++
		}
	}
	return count
}

// Covers reports whether r states everything that other does, exactly. Results that cover each other have the same values.
func (r *Result) Covers(other *Result) bool {
	shared, agree := r.overlap(other, func(a, b float64) bool { return a == b })
	return agree && shared == other.ValueCount()
}

// roundingTolerance is the relative difference that a spreadsheet's 15 digits, or a sum taken in another order, can make.
const roundingTolerance = 1e-12

// Agrees reports whether two results are reports of one measurement: they share a metric, and differ in nothing that
// both state by more than rounding.
func (r *Result) Agrees(other *Result) bool {
	_, agree := r.overlap(other, func(a, b float64) bool {
		return math.Abs(a-b) <= roundingTolerance*max(math.Abs(a), math.Abs(b))
	})
	return agree && r.Metrics.sharesAny(&other.Metrics)
}

// overlap counts the values that both results state, and reports whether they agree on all of them.
func (r *Result) overlap(other *Result, equal func(a, b float64) bool) (shared int, agree bool) {
	if r.Failed != other.Failed {
		return 0, false
	}
	for slot := range Slots {
		ours, stated := r.Metrics.Slot(slot)
		if theirs, ok := other.Metrics.Slot(slot); ok && stated {
			if !equal(ours, theirs) {
				return 0, false
			}
			shared++
		}
	}
	for _, extra := range r.Extras {
		if value, ok := other.Extra(extra.Name); ok {
			if !equal(extra.Value, value) {
				return 0, false
			}
			shared++
		}
	}
	theirs := other.Recipe.fields()
	for i, ours := range r.Recipe.fields() {
		if ours != "" && theirs[i] != "" {
			if ours != theirs[i] {
				return 0, false
			}
			shared++
		}
	}
	return shared, true
}

// Extra returns the value of a numeric field that the registry doesn't know.
func (r *Result) Extra(name string) (float64, bool) {
	i, ok := slices.BinarySearchFunc(r.Extras, name, func(e Extra, name string) int { return cmp.Compare(e.Name, name) })
	if !ok {
		return 0, false
	}
	return r.Extras[i].Value, true
}

// CompareValues orders results by throughput, then by all their other values, so that no choice among repeats
// depends on the order in which they were uploaded. It returns 0 only for results with the same values.
func (r *Result) CompareValues(other *Result) int {
	// Total throughput has the first slot, and output throughput the second.
	if order := slices.Compare(r.Metrics.values[:], other.Metrics.values[:]); order != 0 {
		return order
	}
	ours, theirs := r.Recipe.fields(), other.Recipe.fields()
	return cmp.Or(
		slices.Compare(r.Metrics.present[:], other.Metrics.present[:]),
		slices.CompareFunc(r.Extras, other.Extras, func(a, b Extra) int {
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Value, b.Value))
		}),
		slices.Compare(ours[:], theirs[:]),
		compareBool(r.Failed, other.Failed),
	)
}
