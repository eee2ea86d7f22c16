package reader

import (
	"cmp"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// inferenceXColumns is the table of InferenceX's rows, from its CI and from its API, where the metrics are nested.
var inferenceXColumns = func() columns {
	table := columns{}
	for _, prefix := range []string{"", "metrics."} {
		for name, family := range model.InferenceXFamilies {
			table.addFamily(prefix+"STAT_"+name, family, asIs)
			table.addFamily("request_metrics.latency."+name+".STAT", family, asIs)
		}
		for name, metric := range map[string]*model.Metric{
			"tput_per_gpu": model.TotalThroughput, "output_tput_per_gpu": model.OutputThroughput, "input_tput_per_gpu": model.InputThroughput,
			"avg_power_w": model.MeasuredPower, "joules_per_total_token": model.MeasuredEnergyTotal, "joules_per_output_token": model.MeasuredEnergyOutput,
			"num_requests_successful": model.RequestsSuccessful, "duration_seconds": model.Duration,
			"mean_input_tokens": model.InputTokensMean, "mean_output_tokens_actual": model.OutputTokensMean,
		} {
			table[prefix+name] = metricColumn(metric, asIs)
		}
		table.addUnused(prefix + "power_valid")
	}
	for name, metric := range map[string]*model.Metric{
		"throughput.per_gpu.total_tput_tps": model.TotalThroughput, "throughput.per_gpu.output_tput_tps": model.OutputThroughput,
		"throughput.per_gpu.input_tput_tps": model.InputThroughput, "throughput.duration_seconds": model.Duration,
		"tokens.input.mean": model.InputTokensMean, "tokens.output_actual.mean": model.OutputTokensMean,
	} {
		table["request_metrics."+name] = metricColumn(metric, asIs)
	}
	for name, f := range map[string]field{
		"hw": fieldHardware, "hardware": fieldHardware, "framework": fieldFramework, "precision": fieldPrecision, "conc": fieldConcurrency,
		"spec_decoding": fieldSpec, "spec_method": fieldSpec, "disagg": fieldDisagg, "infmax_model_prefix": fieldModel, "image": fieldImage,
		"recipe_fingerprint": fieldFingerprint, "num_prefill_gpu": fieldPrefillGPUs, "num_decode_gpu": fieldDecodeGPUs, "num_gpus": fieldGPUs,
		"prefill_num_workers": layoutField("prefill_workers"), "decode_num_workers": layoutField("decode_workers"),
	} {
		table[name] = fieldColumn(f)
	}
	for _, pool := range []string{"", "prefill_", "decode_"} {
		for _, name := range []string{"tp", "pp", "ep", "dp_attention", "dcp_size", "pcp_size"} {
			c := fieldColumn(layoutField(pool + strings.TrimSuffix(name, "_size")))
			table[pool+name], table["metrics."+pool+name] = c, c // the API has the later degrees among its metrics
		}
	}
	table["benchmark_outcome.completed"] = metricColumn(model.RequestsSuccessful, asIs)
	table["benchmark_outcome.failed"] = metricColumn(model.RequestsFailed, asIs)
	table.addUnused("num_aggregate_gpu", "model", "isl", "osl", "mtp", "is_multinode", "kv_offloading", "offloading", "offload_mode")
	// The ids of its database are no measurements, and that of a row's curve changes as runs are added to it.
	table.addUnused("id", "config_id", "workflow_run_id", "curve_workflow_run_id")
	return table
}()

func isInferenceXCI(r *record.Record) bool {
	return r.Has("tput_per_gpu") || r.Has("hw", "conc") && (r.HasObject("request_metrics") || !hasFlatMetric(r))
}

// lacksInferenceXMetrics recognises the settings of a job, which its artifacts hold under the same names as its result.
func lacksInferenceXMetrics(r *record.Record) bool {
	return !slices.ContainsFunc(r.Fields, func(f record.Field) bool {
		c := inferenceXColumns[f.Key]
		return c != nil && c.role == holdsMetric
	})
}

// readInferenceXCI reads a row of an agg_*.json file.
func readInferenceXCI(r *row) {
	r.readInferenceX()
	checkpoint := r.record.Get("model")
	r.state(fieldCheckpoint, checkpoint)
	if mtp := r.record.Get("mtp"); !r.values[fieldSpec].present() {
		switch on, ok, err := mtp.Bool(); {
		case r.check(mtp, err) && on:
			r.set(fieldSpec, textValue("mtp"), stated)
		case ok:
			r.set(fieldSpec, textValue(model.NoSpec), stated)
		}
	}
	if !r.values[fieldWorkload].present() && !r.values[fieldISL].present() {
		r.inferWorkloadFromName()
	}

	v := &r.values
	switch {
	case r.hasCopiedPools() && !r.countsBothPools():
		r.aggregatePools(true)
	case v[fieldPrefillGPUs].present() && v[fieldDecodeGPUs].present():
		r.correctDisagg(true, "there are both prefill and decode GPUs")
		r.dropWholeLayout()
	case r.hasEmptyDecodePool():
		r.correctDisagg(false, "there are no decode GPUs")
		r.aggregatePools(true)
	case v[prefillTP].present() && v[fieldDisagg].present() && !v[fieldDisagg].isTrue():
		r.aggregatePools(true)
	case v[prefillTP].present():
		r.dropWholeLayout()
	default:
		// In 2025 nothing but its framework told that a row was disaggregated.
		r.set(fieldDisagg, switchValue(strings.HasPrefix(strings.ToLower(v[fieldFramework].text), "dynamo-")), inferred)
		if v[fieldDisagg].isTrue() {
			r.keepOnlyCount(v[fieldTP])
		}
	}
	r.addResult()
}

// readInferenceX reads what the rows of the CI and of the API have in common.
func (r *row) readInferenceX() {
	for i, c := range r.reader.inferenceX.of(r.record, inferenceXColumns) {
		f := r.record.Fields[i]
		if r.apply(c, f) || !f.Present() {
			continue
		}
		// An extra has one name, whether it came from the CI or through the API.
		if key, nested := strings.CutPrefix(f.Key, "metrics."); nested {
			f.Key = key
			r.extra(f)
		} else {
			r.readAdded(f)
		}
	}
	r.ratesPerPool = true

	if scenario := r.record.Get("scenario_type", "benchmark_type"); strings.HasPrefix(strings.ToLower(scenario.String()), model.Agentic) {
		r.readAgentic(scenario)
	} else {
		r.state(fieldISL, r.record.Get("isl"))
		r.state(fieldOSL, r.record.Get("osl"))
	}
	if strings.EqualFold(r.record.Get("benchmark_outcome.status", "metrics.benchmark_outcome.status").String(), "failed") {
		r.set(fieldFailed, switchValue(true), stated) // its own limit on failed requests is lower than ours
	}
	r.readOffload()
	r.readMixedHardware()

	if valid, known, _ := r.record.Get("power_valid", "metrics.power_valid").Bool(); known && !valid {
		r.metrics.Clear(model.MeasuredPower)
		r.metrics.Clear(model.MeasuredEnergyTotal)
		r.metrics.Clear(model.MeasuredEnergyOutput)
		r.extras = slices.DeleteFunc(r.extras, func(e model.Extra) bool {
			return strings.Contains(e.Name, "joules_per_") || strings.HasSuffix(e.Name, "power_w") || strings.HasSuffix(e.Name, "energy_j")
		})
		r.warn("power_invalid", "", "power_valid is false, so the measured power and energy were left out")
	}
}

// readOffload names the offloading by its tier and backend, such as "dram-lmcache".
func (r *row) readOffload() {
	tier := r.record.Get("kv_offloading", "metrics.kv_offloading", "offloading", "offload_mode")
	if !tier.Present() || r.values[fieldKVOffload].present() {
		return
	}
	r.state(fieldKVOffload, tier)
	backend := r.record.Get("kv_offload_backend", "kv_offload_backend.name", "metrics.kv_offload_backend")
	if offload := r.values[fieldKVOffload].text; offload != "" && !backend.IsBlank() && !strings.EqualFold(offload, backend.String()) {
		r.values[fieldKVOffload] = value{}
		r.state(fieldKVOffload, record.NewField(tier.Name, offload+"-"+backend.String()))
	}
}

// readMixedHardware keeps a row whose pools have different GPUs off the curve of either.
func (r *row) readMixedHardware() {
	if !r.values[prefillTP].present() {
		return
	}
	prefill, decode := r.record.Get("prefill_hw"), r.record.Get("decode_hw")
	own := r.values[fieldHardware].text
	pools := [...]value{textValue(cmp.Or(prefill.String(), own)), textValue(cmp.Or(decode.String(), own))}
	if !sameMeaning(fieldHardware, &pools[0], &pools[1]) {
		mix := "prefill " + pools[0].text + ", decode " + pools[1].text
		r.infer(fieldVariant, record.NewField(prefill.Name, mix))
		r.warn("mixed_hardware", "", "the pools have different GPUs (%s), so the row is a variant of its own, with cost and power as if all were %s", mix, own)
	}
}
