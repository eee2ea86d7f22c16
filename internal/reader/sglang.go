package reader

import (
	"regexp"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

var sglangColumns = func() columns {
	table := columns{
		"max_concurrency": fieldColumn(fieldConcurrency),
		"duration":        metricColumn(model.Duration, asIs), "completed": metricColumn(model.RequestsSuccessful, asIs),
		"failed": metricColumn(model.RequestsFailed, asIs),
	}
	table.addFamily("STAT_ttft_ms", model.TTFT, milliseconds)
	table.addFamily("STAT_tpot_ms", model.TPOT, milliseconds)
	table.addFamily("STAT_itl_ms", model.ITL, milliseconds)
	table.addFamily("STAT_e2e_latency_ms", model.E2E, milliseconds)
	table.addUnused("request_rate", "total_input_tokens", "total_output_tokens", "random_input_len", "random_output_len",
		"input_throughput", "output_throughput", "total_throughput", "tag")
	return table
}()

func isSGLang(r *record.Record) bool { return r.Has("total_output_tokens_retokenized") }

// readSGLang reads a line of what sglang.bench_serving writes.
func readSGLang(r *row) {
	for _, f := range r.record.Fields {
		switch {
		case r.apply(sglangColumns[f.Key], f) || !f.Present():
		case f.Key == "concurrency":
			f.Key = "concurrency_mean" // it is measured, and not the setting
			r.extra(f)
		case !strings.HasPrefix(f.Key, "server_info"): // the server's settings, with its API key
			r.readAdded(f)
		}
	}
	r.countedTokens(r.record.Get("total_input_tokens"), r.record.Get("total_output_tokens"))
	// Only a file with --output-details tells how many requests were sent: it lists an error, mostly empty, for each.
	if completed, ok := r.metrics.Get(model.RequestsSuccessful); ok && r.record.Get("errors").Items > 0 && !r.metrics.Has(model.RequestsFailed) {
		r.metrics.Set(model.RequestsFailed, max(float64(r.record.Get("errors").Items)-completed, 0))
	}
	if rate := r.record.Get("request_rate"); rate.Raw != "trace" {
		r.state(fieldRequestRate, rate)
		r.inferConcurrency(r.requestsSent())
		r.capConcurrency(r.requestsSent())
	}
	r.checkRetokenized()
	r.readSGLangWorkload()

	server := "server_info."
	prefill, decode := r.record.Get(server+"prefill"), r.record.Get(server+"decode")
	switch role := r.record.Get(server + "disaggregation_mode").Raw; {
	case prefill.Items > 0 && decode.Items > 0:
		r.readSGLangPool("prefill_", prefill)
		r.readSGLangPool("decode_", decode)
		server += "decode.0."
	case role == "prefill" || role == "decode":
		// A router has answered with one of its servers, whose GPUs are only some of those that did the work.
		r.set(fieldDisagg, switchValue(true), inferred)
	default:
		r.readSGLangLayout("", server)
	}
	r.requestedModel(r.record.Get(server+"model_path", "server_info.prefill.0.model_path", "server_info.decode.model_path", "server_info.prefill.model_path"))
	r.readSGLangSpec(server)
	r.addResult()
}

// mtpWeights matches the name of a model's own prediction layers, where they come as a checkpoint of their own.
var mtpWeights = regexp.MustCompile(`(?i)[-_](?:nextn|mtp)(?:[-_][^/]*)?/?$`)

// readSGLangSpec tells MTP from EAGLE. The server reports NEXTN as EAGLE, with no draft model or with the model itself.
func (r *row) readSGLangSpec(server string) {
	algorithm, draft := r.record.Get(server+"speculative_algorithm"), r.record.Get(server+"speculative_draft_model_path").String()
	ownDraft := draft == "" || draft == r.record.Get(server+"model_path").String() || mtpWeights.MatchString(draft)
	if name := strings.ToUpper(algorithm.String()); name == "NEXTN" || name == "FROZEN_KV_MTP" || name == "EAGLE" && ownDraft {
		r.set(fieldSpec, textValue("mtp"), inferred)
	} else {
		r.infer(fieldSpec, algorithm)
	}
}

// checkRetokenized warns where the text that came back has far fewer tokens than TPOT was divided by. The gaps between
// its chunks confirm the TPOT if they agree with it, as they do where the missing tokens are only hidden, such as reasoning.
func (r *row) checkRetokenized() {
	const farBelow = 0.7
	counted, _, _ := r.record.Get("total_output_tokens").Number() // an error has been reported
	found, ok, _ := r.record.Get("total_output_tokens_retokenized").Number()
	tpot, itl := meanOrMedian(&r.metrics, model.TPOT), meanOrMedian(&r.metrics, model.ITL)
	if ok && found < farBelow*counted && tpot > 0 && (itl == 0 || tpot < farBelow*itl) {
		r.warn("tpot_contradicted", "", "%.0f output tokens were counted, but the text that came back has %.0f, so TPOT and throughput may be too good: "+
			"check that the server obeys ignore_eos", counted, found)
	}
}

func (r *row) readSGLangWorkload() {
	dataset := r.record.Get("dataset_name")
	if name := dataset.String(); name != "random" && name != "random-ids" {
		r.infer(fieldWorkload, dataset)
		return
	}
	inputLength, outputLength := r.record.Get("random_input_len"), r.record.Get("random_output_len")
	isl, _, _ := inputLength.Count()
	osl, _, _ := outputLength.Count()
	input, measured := r.metrics.Get(model.InputTokensMean)
	output, _ := r.metrics.Get(model.OutputTokensMean)
	if ratio, ok, _ := r.record.Get("random_range_ratio").Number(); ok && !measured {
		// A failed run belongs with the rest of its sweep, whose lengths are drawn from ratio × bound to the bound.
		input, output, measured = float64(isl)*(1+ratio)/2, float64(osl)*(1+ratio)/2, true
	}
	if measured && !r.inputUncounted && isl > 0 && osl > 0 && (input < (1-lengthTolerance)*float64(isl) || output < (1-lengthTolerance)*float64(osl)) {
		r.set(fieldWorkload, textValue("upto-"+model.Workload(isl, osl)), inferred)
		return
	}
	r.state(fieldISL, inputLength)
	r.state(fieldOSL, outputLength)
}

// readSGLangPool reads the servers behind a router, and takes the first for all of them.
func (r *row) readSGLangPool(pool string, servers record.Field) {
	r.set(layoutField(pool+"workers"), value{number: float64(min(servers.Items, maxDegree)), name: servers.Name}, stated)
	r.readSGLangLayout(pool, servers.Key+".0.")
}

func (r *row) readSGLangLayout(pool, server string) {
	if !r.record.Get(server + "tp_size").Present() {
		return
	}
	for _, degree := range []string{"tp", "pp", "ep"} {
		r.state(layoutField(pool+degree), r.record.Get(server+degree+"_size"))
	}
	attention := r.record.Get(server + "enable_dp_attention")
	r.state(layoutField(pool+"dp_attention"), attention)
	// With DP attention, dp_size parts the TP group and adds no GPUs.
	if on, _, _ := attention.Bool(); !on {
		r.state(layoutField(pool+"dp"), r.record.Get(server+"dp_size"))
	}
}
