package reader

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
	"paretoboard/internal/recipe"
)

// row is what a format has made of a record so far.
type row struct {
	reader *uploadReader
	record *record.Record
	format *format
	file   *file
	place  place

	values  values
	metrics model.Metrics
	extras  []model.Extra
	// server holds a whole server's throughputs, until its GPUs are known.
	server struct{ total, output, input float64 }
	// sweptFlags are added to the flags of the recipe, wherever those come from.
	sweptFlags []string
	// hardwareGPUs is a count that came with the hardware, as in "8xH100".
	hardwareGPUs int
	// converted has the families of latencies that came in a unit other than seconds, such as "tpot".
	converted []string
	// inputUncounted is set where a client gives 0 input tokens for "not counted", so that there is no total.
	inputUncounted bool
	// isResult is set for a row that is a result, valid or not.
	isResult bool
	// loadHint says why a client's file gives no load.
	loadHint string
	// ratesPerPool marks output and input rates that may be per decode and per prefill GPU.
	ratesPerPool bool
	// zeroThroughput is set by a total or output throughput of 0, which Metrics takes for missing.
	zeroThroughput bool

	// invalid marks the fields whose value was refused, so that they aren't called missing as well.
	invalid  [len(values{})]bool
	problems int
	missing  []missingField
	hints    []hint
	warnings []rowWarning
}

// rowWarning waits for its row to prove valid.
type rowWarning struct {
	code, subject, format string
	args                  []any
}

// valid reports whether nothing has been found wrong with the row so far.
func (r *row) valid() bool { return r.problems == 0 && len(r.missing) == 0 }

// problem reports what is wrong with a field, named as the file spells it.
func (r *row) problem(name, format string, args ...any) {
	r.problems++
	r.reader.problems.add(r.place.problem(name, fmt.Sprintf(format, args...)))
}

// check reports the error of reading a field, and returns whether there was none.
func (r *row) check(f record.Field, err error) bool {
	if err != nil {
		r.problem(f.Name, "%v", err)
	}
	return err == nil
}

// warn adds a warning. Rows with the same code and subject share one warning.
func (r *row) warn(code, subject, format string, args ...any) {
	r.warnings = append(r.warnings, rowWarning{code, subject, format, args})
}

// require reports a field as missing unless it has a value.
func (r *row) require(f field) {
	if !r.values[f].present() && !r.invalid[f] {
		r.reportMissing(f, "")
	}
}

func (r *row) reportMissing(f field, hint string) {
	switch {
	case hint != "":
	case f == fieldWorkload:
		hint = r.hintsFor("workload", "isl", "osl")
	case f == fieldConcurrency:
		hint = r.hintsFor("concurrency", "request_rate")
	default:
		hint = r.hintsFor(f.String())
	}
	r.missing = append(r.missing, missingField{parameter: f.String(), field: r.nameOf(f), hint: hint})
}

// nameOf returns a field's name as the file spells it, or would.
func (r *row) nameOf(f field) string {
	if v := &r.values[f]; v.name != "" {
		return v.name
	}
	if name, ok := r.format.spelling[f]; ok {
		return name
	}
	return f.String()
}

// state sets a field to what the row says of it, if it says anything.
func (r *row) state(f field, source record.Field) { r.read(f, source, stated) }

// infer sets a field to a guess, which a parameter overrides.
func (r *row) infer(f field, source record.Field) { r.read(f, source, inferred) }

func (r *row) read(f field, source record.Field, how origin) {
	if !source.Present() || r.values[f].origin > how || definitions[f].optional && source.IsBlank() {
		return
	}
	last := &r.reader.parsed[f]
	if last.source != source {
		v, ok, err := definitions[f].parse(source)
		if !r.check(source, err) {
			r.invalid[f] = true
			return
		}
		v.name = source.Name
		*last = parsed{source, v, ok}
	}
	if last.ok {
		r.set(f, last.value, how)
	}
}

// parsed is what a field's parser made of a source.
type parsed struct {
	source record.Field
	value  value
	ok     bool
}

// set gives a field a value, unless it has one of a stronger origin.
func (r *row) set(f field, v value, how origin) {
	switch old := &r.values[f]; {
	case old.origin < how:
		v.origin = how
		*old = v
	case how == stated && !old.equal(&v):
		r.problem(v.name, "is %s, but %s is %s: keep one of them", v.String(), r.nameOf(f), old.String())
	}
}

// number reads a measured value, which can't be negative.
func (r *row) number(f record.Field) (float64, bool) {
	number, ok, err := f.Number()
	if number < 0 {
		err = fmt.Errorf("%s is negative, which no measurement is: correct it, or leave it out", f.Quoted())
	}
	return number, r.check(f, err) && ok
}

// The divisors that turn a time into seconds.
const (
	asIs         = 1
	milliseconds = 1e3
	microseconds = 1e6
	nanoseconds  = 1e9
)

// measure sets a metric to a field's value over a divisor.
func (r *row) measure(metric *model.Metric, f record.Field, divisor float64) {
	// Two names of one value, such as median and p50, may be computed in different ways.
	const tolerance = 1e-6
	number, ok := r.number(f)
	if !ok {
		return
	}
	if number /= divisor; divisor != asIs {
		if family, _, _ := strings.Cut(metric.Name, "_"); !slices.Contains(r.converted, family) {
			r.converted = append(r.converted, family)
		}
	}
	if old, has := r.metrics.Get(metric); has {
		if math.Abs(old-number) > tolerance*old {
			r.problem(f.Name, "gives %s as %g, but another field gives it as %g: keep one of them", metric.Name, number, old)
		}
		return
	}
	r.zeroThroughput = r.zeroThroughput || number == 0 && (metric == model.TotalThroughput || metric == model.OutputThroughput)
	r.metrics.Set(metric, number)
}

// measureServer sets a throughput of the whole server, given the metric that it is per GPU.
func (r *row) measureServer(perGPU *model.Metric, f record.Field) {
	rate := &r.server.total
	switch perGPU {
	case model.OutputThroughput:
		rate = &r.server.output
	case model.InputThroughput:
		rate = &r.server.input
	}
	number, ok := r.number(f)
	if ok && *rate > 0 && *rate != number {
		r.problem(f.Name, "is %g, but another column gives that throughput as %g: keep one of them", number, *rate)
	} else if ok {
		*rate, r.zeroThroughput = number, r.zeroThroughput || number == 0 && perGPU != model.InputThroughput
	}
}

// extra keeps a field that the format doesn't know, if it is a number and no secret. It reports whether it was a number.
func (r *row) extra(f record.Field) bool {
	if f.InList || f.Type != record.Number && f.Type != record.Text || f.Key == "" {
		return false
	}
	number, ok, err := f.Number()
	if !ok {
		return err == nil
	}
	c := r.reader.column(f.Key)
	switch {
	case c.invalidName:
		r.problem(f.Name, "is over the limit of %d characters for a name, or has a control character: rename it", model.MaxNameLength)
	case !c.secret || number != math.Trunc(number):
		r.extras = append(r.extras, model.Extra{Name: c.extraName, Value: number})
	}
	return true
}

// nameExtra gives a column the name under which its numbers are kept, which is none that the flat format would read
// as something else.
func (c *column) nameExtra(key string) {
	c.extraName = key
	if c.role != holdsExtra || strings.HasPrefix(key, "env.") {
		c.extraName = "extra_" + key
	}
	c.secret = recipe.IsSecret(key, "1")
	c.invalidName = utf8.RuneCountInString(c.extraName) > model.MaxNameLength || strings.ContainsFunc(key, unicode.IsControl)
}
