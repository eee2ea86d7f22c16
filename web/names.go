package web

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/model"
)

// Names gives the display names of some keys, joined by commas.
func (f Frame) Names(kind model.Dimension, keys ...string) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = f.Catalog.Name(kind, key)
	}
	return strings.Join(names, ", ")
}

// Labels names series that are shown together. A label has the model or workload only where they differ in it.
func (f Frame) Labels(series []model.Series) map[model.Series]string {
	var differing []model.Dimension
	for _, kind := range []model.Dimension{model.DimModel, model.DimWorkload} {
		if slices.ContainsFunc(series, func(s model.Series) bool { return kind.Of(s) != kind.Of(series[0]) }) {
			differing = append(differing, kind)
		}
	}
	labels := make(map[model.Series]string, len(series))
	for _, s := range series {
		parts := []string{f.Catalog.Label(s)}
		for _, kind := range differing {
			parts = append(parts, f.Catalog.Name(kind, kind.Of(s)))
		}
		labels[s] = strings.Join(parts, " · ")
	}
	return labels
}

// fullName names a series with its model and workload.
func (f Frame) fullName(s model.Series) string {
	return f.Names(model.DimModel, s.Model) + " · " + f.Names(model.DimWorkload, s.Workload) + " · " + f.Catalog.Label(s)
}

// splitLabel parts the label of a series into its hardware, which a chart sets in bold, and the rest.
func (f Frame) splitLabel(s model.Series, label string) (hardware, rest string) {
	hardware = f.Catalog.Name(model.DimHardware, s.Hardware)
	return hardware, strings.TrimSpace(strings.TrimPrefix(label, hardware))
}

// labelSuffix is the model or workload that [Frame.Labels] has put at the end of a label, if any.
func (f Frame) labelSuffix(s model.Series, label string) string {
	if suffix, whole := strings.CutPrefix(label, f.Catalog.Label(s)); whole {
		return suffix
	}
	return strings.TrimPrefix(label, f.Catalog.Name(model.DimHardware, s.Hardware))
}

// SeriesID is a short name for a series that is safe in a URL or an attribute. Links hold it, so it never changes.
func SeriesID(s model.Series) string {
	const bits = 40
	fields := []string{s.Model, s.Workload, s.Hardware, s.Framework, s.Precision, s.Spec, strconv.FormatBool(s.Disagg), s.Variant}
	return strconv.FormatUint(hash(strings.Join(fields, "\x00"))%(1<<bits), 36)
}

func hash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// Date writes the day of a time in UTC, as every page does.
func Date(t time.Time) string { return string(model.DayOf(t)) }

// minute writes a time in UTC, to the minute.
func minute(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") }

// Load writes a point's concurrency, its request rate, or both.
func Load(p model.Point) string {
	rate := strconv.FormatFloat(p.RequestRate, 'g', 4, 64) + " req/s"
	switch {
	case p.RequestRate == 0:
		return strconv.Itoa(p.Concurrency)
	case p.Concurrency == 0:
		return rate
	default:
		return strconv.Itoa(p.Concurrency) + " at " + rate
	}
}

// atLoad is a point's load in a sentence, such as "at concurrency 64" or "at 2 req/s".
func atLoad(p model.Point) string {
	if p.Concurrency == 0 {
		return "at " + Load(p)
	}
	return "at concurrency " + Load(p)
}

func compareFolded(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }
