package reader

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// role is what a column does for its row.
type role uint8

const (
	// holdsExtra is the role of a column that isn't known: its numbers are kept under its name.
	holdsExtra role = iota
	statesField
	holdsMetric
	// holdsServerRate is the role of a whole server's throughput, whose metric is the one per GPU.
	holdsServerRate
	// isUnused is the role of a column that is derived, or that its format's parser reads by itself.
	isUnused
)

// column says what to do with the fields of one name.
type column struct {
	role   role
	field  field
	metric *model.Metric
	// divisor turns the column's values into the metric's unit.
	divisor float64

	// The rest is set by [uploadReader.column].
	squashed, extraName string
	secret, invalidName bool
	// title is how a name other than ours is read. If it says too little, meanings has the names that it may stand for.
	title    *column
	meanings []string
}

// columns is the table of a format, by [record.Field.Key].
type columns map[string]*column

var unused = &column{role: isUnused}

func fieldColumn(f field) *column { return &column{role: statesField, field: f} }

func metricColumn(metric *model.Metric, divisor float64) *column {
	return &column{role: holdsMetric, metric: metric, divisor: divisor}
}

// statNames gives the statistics under the names that files have for them.
var statNames = map[string]model.Stat{
	"mean": model.Mean, "avg": model.Mean, "median": model.Median, "p50": model.Median, "std": model.Std, "std_dev": model.Std,
	"p75": model.P75, "p90": model.P90, "p95": model.P95, "p99": model.P99, "p99.9": model.P999, "p999": model.P999,
}

// addFamily adds a column for each statistic of a family of metrics. The pattern has STAT for the statistic's name.
func (c columns) addFamily(pattern string, family map[model.Stat]*model.Metric, divisor float64) {
	for name, stat := range statNames {
		key := strings.Replace(pattern, "STAT", name, 1)
		if metric, ok := family[stat]; ok {
			c[key] = metricColumn(metric, divisor)
		} else {
			c[key] = unused
		}
	}
}

func (c columns) addUnused(keys ...string) {
	for _, key := range keys {
		c[key] = unused
	}
}

// squashed returns the table by the [squash] of its names.
func (c columns) squashed() columns {
	squashed := columns{}
	for name, column := range c {
		squashed[squash(name)] = column
	}
	return squashed
}

// columnCache spares a look-up in a table for each field, as a row mostly has the keys of the one before.
type columnCache struct {
	keys    []string
	columns []*column
}

// of returns the column of each field of a record, or nil where the table has none. The table must always be the same.
func (c *columnCache) of(r *record.Record, table columns) []*column {
	if !r.HasExactly(c.keys) {
		c.keys, c.columns = c.keys[:0], c.columns[:0]
		for _, f := range r.Fields {
			c.keys, c.columns = append(c.keys, f.Key), append(c.columns, table[f.Key])
		}
	}
	return c.columns
}

// apply does with a field what its column says, and reports false if that is nothing but keeping an extra.
func (r *row) apply(c *column, f record.Field) bool {
	switch {
	case c == nil || c.role == holdsExtra:
		return false
	case c.role == statesField:
		r.state(c.field, f)
	case c.role == holdsMetric:
		r.measure(c.metric, f, c.divisor)
	case c.role == holdsServerRate:
		r.measureServer(c.metric, f)
	}
	return true
}

// meaningOf returns how a name is read in a table, or else the names that it may stand for.
func meaningOf(key string) (c *column, meanings []string) {
	if c := flatColumns[squash(key)]; c != nil {
		return c, nil
	}
	return readTitle(key)
}

func (c *column) states(f field) bool { return c.role == statesField && c.field == f }

func (c *column) isThroughput() bool {
	return c != nil && c.metric != nil && c.metric.Group == model.TotalThroughput.Group
}

// name returns our name for what a column holds, in the column's unit. It is empty for one that isn't read.
func (c *column) name() string {
	switch {
	case c == nil || c.role == holdsExtra || c.role == isUnused:
		return ""
	case c.role == statesField:
		return c.field.String()
	case c.role == holdsServerRate:
		return strings.TrimSuffix(c.metric.Name, "_per_gpu")
	case c.divisor == asIs:
		return c.metric.Name
	default:
		return strings.TrimSuffix(c.metric.Name, "s") + map[float64]string{milliseconds: "ms", microseconds: "us", nanoseconds: "ns"}[c.divisor]
	}
}

// readAdded reads a field that its format doesn't have. One named like a field of ours is taken as that, so that a
// harness can add "run" or "variant" to any row, and other numbers become extras. So is one that is plainly a part of
// the layout, such as num_gpus, as every rate per GPU hangs on it.
func (r *row) readAdded(f record.Field) {
	c := r.reader.column(f.Key)
	switch {
	case c.role == holdsMetric:
		r.measure(c.metric, f, c.divisor)
	case c.title != nil && c.title.role == statesField && c.title.field >= firstLayoutField && strings.HasSuffix(f.Key, "size"):
		r.state(c.title.field, f)
	case c.role != statesField || c.field < firstLayoutField && c.field.String() != strings.ReplaceAll(f.Key, "-", "_"):
		r.extra(f)
	case meansSomethingElse(c.field, f):
		r.warn("field_not_stored", f.Key, "%s is %s, which is not what that field means here, so it was not stored", f.Name, f.Quoted())
	default:
		r.state(c.field, f)
	}
}

// meansSomethingElse recognises a label that only shares its name with a field of ours, such as mode=eager or env=staging.
func meansSomethingElse(ours field, f record.Field) bool {
	if ours == fieldStatus || ours == fieldMode {
		_, _, err := definitions[ours].parse(f)
		return err != nil
	}
	return ours == fieldEnv && !strings.Contains(f.Raw, "=")
}

// column returns what a name means in the flat format, and how its values are kept if they are extras.
func (in *uploadReader) column(key string) *column {
	if c, ok := in.columns[key]; ok {
		return c
	}
	c := &column{}
	if known := flatColumns[squash(key)]; known != nil {
		*c = *known
	} else if c.title, c.meanings = readTitle(key); c.title == nil && c.meanings == nil {
		c.meanings = typoMeanings(key)
	}
	c.squashed = squash(key)
	c.nameExtra(key)
	in.columns[key] = c
	return c
}

// scoreColumn matches the numbers of an eval.
var scoreColumn = regexp.MustCompile(`^(?:metrics\.)?(?:em_strict|em_flexible|(?:flexible_)?score)(?:_se|_stderr)?$`)

// columnType is [record.Number] or [record.Date] for a title under which some format has only those.
func columnType(key string) record.Type {
	flat, _ := meaningOf(key)
	switch c := cmp.Or(flat, vllmColumns[key], inferenceXColumns[key], dashboardColumns[dashboardKey(squash(key))], unused); {
	case c.metric != nil, c.role == statesField && definitions[c.field].numeric, scoreColumn.MatchString(key):
		return record.Number
	case c.role == statesField && (c.field == fieldDate || c.field == fieldRun), key == "timestamp": // a day run's id is a date too
		return record.Date
	default:
		return record.Text
	}
}

// squash leaves the letters and digits of a name, in lower case, so that "TTFT p99.9 (s)" equals "ttft_p999_s".
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
