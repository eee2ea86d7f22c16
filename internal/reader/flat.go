package reader

import (
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
	"paretoboard/internal/recipe"
)

// derivedFields are in an export, but follow from the rest or belong to the server that wrote it.
var derivedFields = []string{
	"id", "upload", "layout", "price_book", "usd_per_gpu_hour", "kw_per_gpu", "repeats", "current", "frontier", "deprecated_on", "synthetic",
	"stalled", "lost_requests",
}

// fieldAliases are other names that can mean nothing but one of our fields.
var fieldAliases = map[string]field{
	"run_id": fieldRun, "pull_request": fieldPR, "input_len": fieldISL, "output_len": fieldOSL, "input_length": fieldISL, "output_length": fieldOSL,
	"hw": fieldHardware, "gpu_type": fieldHardware, "spec_decoding": fieldSpec, "spec_method": fieldSpec, "disaggregated": fieldDisagg,
	"conc": fieldConcurrency, "max_concurrency": fieldConcurrency, "num_gpus": fieldGPUs, "gpu_count": fieldGPUs,
	"tp_size": fieldTP, "tensor_parallel_size": fieldTP, "pp_size": layoutField("pp"), "pipeline_parallel_size": layoutField("pp"),
	"ep_size": layoutField("ep"), "dp_attn": layoutField("dp_attention"),
}

// flatColumns is the table of our own format, by squashed name. flatNames lists the names that it is documented with.
var flatColumns, flatNames = listFlatColumns()

type flatName struct{ name, squashed string }

func listFlatColumns() (columns, []flatName) {
	table := columns{}
	for name, family := range map[string]map[model.Stat]*model.Metric{
		"ttft": model.TTFT, "tpot": model.TPOT, "itl": model.ITL, "e2e": model.E2E, "e2el": model.E2E,
	} {
		for unit, divisor := range map[string]float64{"s": asIs, "sec": asIs, "seconds": asIs, "ms": milliseconds, "us": microseconds, "ns": nanoseconds} {
			table.addFamily(name+"_STAT_"+unit, family, divisor)
			table.addFamily("STAT_"+name+"_"+unit, family, divisor)
		}
	}
	table.addFamily("interactivity_STAT", model.Interactivity, asIs)
	table.addFamily("STAT_interactivity", model.Interactivity, asIs)
	table.addUnused(derivedFields...)
	for alias, f := range fieldAliases {
		table[alias] = fieldColumn(f)
	}

	var names []flatName
	for f, d := range definitions {
		table[d.Name], names = fieldColumn(field(f)), append(names, flatName{d.Name, squash(d.Name)})
	}
	for _, metric := range model.Registry {
		table[metric.Name] = unused
		if metric.Stored() {
			table[metric.Name], names = metricColumn(metric, asIs), append(names, flatName{metric.Name, squash(metric.Name)})
		}
	}
	return table.squashed(), names
}

// isExport recognises a row by a name that only our own format has, whatever its extras are called.
func isExport(r *record.Record) bool { return r.Has(model.TotalThroughput.Name) && r.Has("hardware") }

// flatFormat is a row that someone wrote by hand, which parameters may complete.
var flatFormat = &format{recognizes: isFlat, read: readFlat, isSettings: func(r *record.Record) bool { return !mentionsMetric(r) }}

func isFlat(r *record.Record) bool {
	known := 0
	for _, f := range r.Fields[:min(len(r.Fields), 2*maxNumericFields)] {
		c := flatColumns[f.Key]
		if c == nil {
			c = flatColumns[squash(f.Key)]
		}
		if c.isThroughput() {
			return true
		}
		var meanings []string
		if c == nil {
			c, meanings = readTitle(f.Key)
		}
		switch {
		case c.isThroughput():
			known += 2
		case len(meanings) > 1, c != nil && (c.role == holdsMetric && c.metric.Axis != model.NoAxis || c.role == statesField && c.field >= fieldISL):
			known++
		}
	}
	return known >= 3
}

// mentions reports whether a row has a column that passes a test, or has a title that may stand for one.
func mentions(r *record.Record, test func(*column) bool) bool {
	return slices.ContainsFunc(r.Fields, func(f record.Field) bool {
		c, meanings := meaningOf(f.Key)
		if len(meanings) > 0 {
			c, _ = meaningOf(meanings[0])
		}
		return c != nil && test(c)
	})
}

func mentionsThroughput(r *record.Record) bool { return mentions(r, (*column).isThroughput) }

func mentionsMetric(r *record.Record) bool {
	return mentions(r, func(c *column) bool { return c.metric != nil && c.metric.Axis != model.NoAxis })
}

// hasFlatMetric reports whether a row has a metric of an axis under one of our names.
func hasFlatMetric(r *record.Record) bool {
	return slices.ContainsFunc(r.Fields, func(f record.Field) bool {
		c := flatColumns[squash(f.Key)]
		return c != nil && c.role == holdsMetric && c.metric.Axis != model.NoAxis
	})
}

// readFlat reads our own format: what an export writes, and what a harness or a person may.
func readFlat(r *row) {
	var variables, words []string
	var titled []record.Field
	for _, f := range r.record.Fields {
		switch name, nested := cutFold(f.Name, "env."); {
		case nested && f.InList:
			variables = append(variables, recipe.Quote(f.String()))
		case nested && f.Type != record.Null:
			variables = append(variables, name+"="+recipe.Quote(f.String()))
		case f.InList && strings.HasPrefix(f.Key, "flags."):
			words = append(words, f.String())
		case !f.Present(), f.Type == record.List && (f.Key == "env" || f.Key == "flags"):
		case f.Key == "status" && r.readOutcome(f):
		default:
			if c := r.reader.column(f.Key); !r.apply(c, f) {
				titled = append(titled, f)
			}
		}
	}
	// An export's further columns are numbers that were kept under any name.
	exported := r.record.Has("withdrawn", "frontier")
	r.readTitled(titled, exported)
	r.state(fieldEnv, record.NewField("env", strings.Join(variables, " ")))
	r.state(fieldFlags, record.NewField("flags", recipe.Join(words)))
	r.readLayoutText(r.record.Get("layout"))
	if !exported {
		r.splitHardware()
		r.checkBlankCells()
		if r.place.row == 1 {
			r.reader.listed = listColumns(r.reader.listed, r.record.Fields)
		}
	}
	r.restoreDayRun()
	r.warnOfSynthetic()
	r.addResult()
}

func (r *row) warnOfSynthetic() {
	if synthetic, _, _ := r.record.Get("synthetic").Bool(); synthetic {
		r.warn("synthetic", "", "the row is marked synthetic, and only a server in demo mode will say so: withdraw the upload if it sits beside real results")
	}
}

func cutFold(text, prefix string) (after string, found bool) {
	if len(text) > len(prefix) && text[len(prefix)-1] == prefix[len(prefix)-1] && strings.EqualFold(text[:len(prefix)], prefix) {
		return text[len(prefix):], true
	}
	return "", false
}

// spreadsheetDays are the ways in which spreadsheets write a day.
var spreadsheetDays = []string{
	"1/2/2006", "01/02/2006", "1/2/06", "01/02/06", "2/1/2006", "02/01/2006", "02/01/06", "2.1.2006", "02.01.2006", "02.01.06",
	"2-1-2006", "02-01-2006", "2006/1/2", "2006/01/02", "2-Jan-06", "02-Jan-06", "2 Jan 2006", "02 Jan 2006",
}

// restoreDayRun undoes what a spreadsheet does to the id of a day run, which it takes for a date and writes in its own
// way. The row's date tells the day from the month.
func (r *row) restoreDayRun() {
	id, day := &r.values[fieldRun], model.DayOf(r.values[fieldDate].date)
	if r.record.Line == 0 || !r.values[fieldDate].present() || !id.present() || id.text == string(day) {
		return
	}
	const serialDigits = 5 // of a workbook's count of days
	start, rewritten := day.Start(), false
	if len(id.text) == serialDigits {
		serial, _ := r.record.Get(record.Fold(id.name)).Date() // most ids are no date
		rewritten = serial.Equal(start)
	} else if '0' <= id.text[0] && id.text[0] <= '9' && strings.ContainsAny(id.text, "/.- ") {
		rewritten = slices.ContainsFunc(spreadsheetDays, func(layout string) bool { return start.Format(layout) == id.text })
	}
	if rewritten {
		id.text = string(day)
	}
}
