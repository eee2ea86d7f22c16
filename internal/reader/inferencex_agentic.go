package reader

import (
	"maps"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

func (r *row) readAgentic(scenario record.Field) {
	r.set(fieldWorkload, value{text: model.Agentic, name: scenario.Name}, stated)
	if !r.record.HasObject("request_metrics") && !r.record.HasObject("metrics") {
		// The flat rows took percentiles of the speed itself, so that their p90 is the fast tail.
		for stat, metric := range model.Interactivity {
			if stat != model.Median {
				r.metrics.Clear(metric)
			}
		}
	}
	r.preferFullResponse()
	// The count of errors includes those of the warm-up, which don't count, so the failures are what is left over.
	total, counted := r.number(r.record.Get("request_accounting.records_total", "num_requests_total", "metrics.num_requests_total"))
	warmUp, accounted := r.number(r.record.Get("request_accounting.records_warmup_dropped"))
	if successful, ok := r.metrics.Get(model.RequestsSuccessful); ok && counted && (accounted || !r.record.HasObject("metrics")) {
		r.metrics.Set(model.RequestsFailed, max(total-warmUp-successful, 0))
	}
}

// preferFullResponse takes TPOT from full_response_itl, where a row has that. Its tpot then covers only the visible text,
// without reasoning and tool calls, and is kept as an extra.
func (r *row) preferFullResponse() {
	const nested, flat = "request_metrics.latency.full_response_itl.", "_full_response_itl"
	full := map[model.Stat]float64{}
	for i, extra := range r.extras {
		name, isNested := strings.CutPrefix(extra.Name, nested)
		name, isFlat := strings.CutSuffix(name, flat)
		if stat, isStat := statNames[name]; isStat && (isNested || isFlat) {
			// An extra has one name, whether it came from the CI or through the API.
			full[stat], r.extras[i].Name = extra.Value, model.InferenceXStat(stat)+flat
		}
	}
	if !slices.ContainsFunc(slices.Collect(maps.Values(full)), func(seconds float64) bool { return seconds > 0 }) {
		return
	}
	r.clearFamilies(model.Interactivity)
	for stat, metric := range model.TPOT {
		if visible, ok := r.metrics.Get(metric); ok {
			r.extras = append(r.extras, model.Extra{Name: model.InferenceXStat(stat) + model.InferenceXVisibleTPOT, Value: visible})
		}
		if r.metrics.Clear(metric); full[stat] > 0 {
			r.metrics.Set(metric, full[stat])
		}
	}
}
