package reader

import (
	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// isGenAIPerf recognises the forerunner of AIPerf, which has the same blocks. Its settings were flat until early 2025.
func isGenAIPerf(r *record.Record) bool {
	return r.Has("request_latency.avg") && (r.Has("input_config.model") || r.Has("input_config.model_names"))
}

// readGenAIPerf reads a profile_export_genai_perf.json file.
func readGenAIPerf(r *row) {
	setting := func(names ...string) record.Field {
		for i := range names {
			names[i] = "input_config." + names[i]
		}
		return r.record.Get(names...)
	}
	r.readAIPerfBlocks("")
	if streaming, known, _ := setting("streaming", "endpoint.streaming").Bool(); known && !streaming {
		// The whole answer came at once, so what it calls the time to the first token is the latency.
		r.clearFamilies(model.TTFT, model.TPOT, model.ITL)
	}
	r.measure(model.RequestsSuccessful, r.record.Get("request_count.avg"), asIs)
	r.measure(model.InputTokensMean, r.record.Get("input_sequence_length.avg", "num_input_token.avg"), asIs)
	r.measure(model.OutputTokensMean, r.record.Get("output_sequence_length.avg", "num_output_token.avg"), asIs)
	r.outputThroughput(r.record.Get("output_token_throughput.avg"))
	r.durationFromRate(r.record.Get("request_throughput.avg"), 1)

	name := setting("model.0", "model_names.0", "model")
	if name.Type != record.List {
		r.requestedModel(name)
	}
	const stimulus = "perf_analyzer.stimulus."
	r.state(fieldRequestRate, setting("request_rate", stimulus+"request_rate"))
	r.state(fieldConcurrency, setting("session_concurrency", stimulus+"session_concurrency", "concurrency", stimulus+"concurrency"))

	// An output length that wasn't set is -1 or 0.
	isl, _, _ := setting("synthetic_input_tokens_mean", "input.synthetic_tokens.mean").Count()
	osl, _, _ := setting("output_tokens_mean", "input.output_tokens.mean").Count()
	if prefixes, _, _ := setting("num_prefix_prompts", "input.prefix_prompt.num").Count(); prefixes > 0 {
		prefix, _, _ := setting("prefix_prompt_length", "input.prefix_prompt.length").Count()
		isl += prefix
	}
	source := setting("prompt_source", "input.prompt_source").String()
	if (source == "synthetic" || source == "" && !setting("input_file", "input.file", "input_dataset").Present()) && isl > 0 && osl > 0 {
		r.stateLengths("input_config", isl, osl)
	}
	r.infer(fieldWorkload, setting("input_dataset"))
	r.addResult()
}
