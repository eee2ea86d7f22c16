package reader

import (
	"cmp"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// dashboardColumns is the table of the CSV files of InferenceX's dashboard, by [dashboardKey].
// A divisor of milliseconds marks the columns titled "(ms)", whatever they hold.
var dashboardColumns = func() columns {
	table := columns{
		"Physical GPUs": fieldColumn(fieldGPUs), "Num Prefill GPUs": fieldColumn(fieldPrefillGPUs), "Num Decode GPUs": fieldColumn(fieldDecodeGPUs),
		"Throughput/GPU (tok/s)":        metricColumn(model.TotalThroughput, asIs),
		"Output Throughput/GPU (tok/s)": metricColumn(model.OutputThroughput, asIs),
		"Input Throughput/GPU (tok/s)":  metricColumn(model.InputThroughput, asIs),
	}
	for name, family := range map[string]map[model.Stat]*model.Metric{"TTFT": model.TTFT, "TPOT": model.TPOT, "ITL": model.ITL, "E2E Latency": model.E2E} {
		table.addFamily("STAT "+name+" (ms)", family, milliseconds)
		table.addFamily("STAT "+name+" (s)", family, asIs)
	}
	table.addFamily("STAT Interactivity (tok/s/user)", model.Interactivity, asIs)
	table.addUnused("Hardware Key", "Is Multinode")
	return table.squashed()
}()

// dashboardKey makes one name of the titles with "GPU" and the later ones with "Chip".
func dashboardKey(squashed string) string { return strings.Replace(squashed, "chip", "gpu", 1) }

func isDashboard(r *record.Record) bool {
	return r.Has("tp") && slices.ContainsFunc(r.Fields, func(f record.Field) bool {
		return strings.HasPrefix(f.Key, "throughput") && dashboardKey(squash(f.Key)) == "throughputgputoks"
	})
}

// readDashboard reads a row of a CSV file from InferenceX's dashboard.
func readDashboard(r *row) {
	divisor := r.dashboardDivisor()
	for _, f := range r.record.Fields {
		flat := r.reader.column(f.Key)
		switch c := dashboardColumns[dashboardKey(flat.squashed)]; {
		case c != nil && c.divisor == milliseconds:
			r.measure(c.metric, f, divisor)
		case r.apply(c, f):
		case flat.role == statesField:
			r.state(flat.field, f)
		default:
			r.extra(f)
		}
	}
	r.stateRunOfURL()

	v := &r.values
	if r.record.Has("isl", "osl") && !v[fieldISL].present() && !v[fieldOSL].present() {
		r.set(fieldWorkload, textValue(model.Agentic), inferred) // its only workload without lengths
	}

	// Until the count got a column, TP held it. In 2025 it was written as the count of both pools too.
	gpus, prefill, decode := v[fieldGPUs], v[fieldPrefillGPUs], v[fieldDecodeGPUs]
	if !gpus.present() {
		gpus = v[fieldTP]
	}
	switch {
	case v[fieldDisagg].isTrue():
		r.keepOnlyCount(gpus)
		if prefill.present() && decode.present() && prefill.number+decode.number == gpus.number {
			v[fieldPrefillGPUs], v[fieldDecodeGPUs] = prefill, decode
		}
	case gpus.present():
		clear(v[fieldPrefillGPUs:])
		r.set(fieldGPUs, gpus, stated)
	}
	r.ratesPerPool = true
	if r.addResult(); r.valid() {
		r.checkRuns(r.reader.lastResult())
	}
}

// checkRuns warns of a series with rows of several runs. The file doesn't tell whether it compares them, or shows one
// curve to which the later runs added.
func (r *row) checkRuns(result *model.Result) {
	first := cmp.Or(r.reader.dashboardRuns[result.Series], result.Run)
	r.reader.dashboardRuns[result.Series] = first
	if run := result.Run; run != first && run.Mode == "" && run.DefaultMode() == model.Replace {
		r.warn("several_runs", "", "the series has rows of runs %s and %s, and the later replaces the earlier: "+
			"if they are one curve, set the later one's mode to append", first.ID, run.ID)
	}
}

// dashboardDivisor tells what the columns titled "(ms)" hold, which so far has been seconds.
// TPOT × interactivity is 1 in seconds, and 1,000 in milliseconds.
func (r *row) dashboardDivisor() float64 {
	values := map[*model.Metric]record.Field{}
	for _, f := range r.record.Fields {
		if c := dashboardColumns[dashboardKey(r.reader.column(f.Key).squashed)]; c != nil && (c.metric == model.TPOT[model.Median] ||
			c.metric == model.TPOT[model.Mean] || c.metric == model.Interactivity[model.Median] || c.metric == model.Interactivity[model.Mean]) {
			values[c.metric] = f
		}
	}
	for _, stat := range []model.Stat{model.Median, model.Mean} {
		tpot, _, _ := values[model.TPOT[stat]].Number() // the errors come when the columns are read
		speed, _, _ := values[model.Interactivity[stat]].Number()
		switch product := tpot * speed; {
		case product <= 0:
		case 0.5 < product && product < 2:
			return asIs
		case 500 < product && product < 2000:
			return milliseconds
		default:
			r.problem(values[model.TPOT[stat]].Name, "times the interactivity is %.4g, which is 1 for seconds and 1,000 for milliseconds, "+
				"so the unit of the latencies is unknown: export the file again", product)
			return asIs
		}
	}
	return asIs
}
