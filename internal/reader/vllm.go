package reader

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

var vllmColumns = func() columns {
	table := columns{
		"date": fieldColumn(fieldDate), "max_concurrency": fieldColumn(fieldConcurrency), "request_rate": fieldColumn(fieldRequestRate),
		"duration": metricColumn(model.Duration, asIs), "completed": metricColumn(model.RequestsSuccessful, asIs),
		"failed": metricColumn(model.RequestsFailed, asIs),
	}
	table.addFamily("STAT_ttft_ms", model.TTFT, milliseconds)
	table.addFamily("STAT_tpot_ms", model.TPOT, milliseconds)
	table.addFamily("STAT_itl_ms", model.ITL, milliseconds)
	table.addFamily("STAT_e2el_ms", model.E2E, milliseconds)
	table.addUnused("model_id", "tokenizer_id", "num_prompts", "total_token_throughput", "output_throughput", "total_input_tokens", "total_output_tokens")
	return table
}()

func isVLLM(r *record.Record) bool { return r.Has("model_id", "num_prompts") }

// readVLLM reads what vllm bench serve saves, and what vllm bench sweep adds to it.
func readVLLM(r *row) {
	inSweep, swept := r.record.Has("run_number"), false
	for _, f := range r.record.Fields {
		switch {
		case r.apply(vllmColumns[f.Key], f) || !f.Present():
		case f.Key == "run_number":
			// A sweep appends its settings after this key.
			swept = true
			r.extra(f)
		case inSweep && (swept && !vllmResultKey.MatchString(f.Key) || serverSetting.MatchString(f.Key)):
			r.readSwept(f)
		default:
			r.readAdded(f)
		}
	}
	r.requestedModel(r.record.Get("model_id"))
	r.countedTokens(r.record.Get("total_input_tokens"), r.record.Get("total_output_tokens"))
	r.reportedThroughput(r.record.Get("total_token_throughput"), r.record.Get("output_throughput"))

	prompts, counted := r.number(r.record.Get("num_prompts"))
	if completed, ok := r.metrics.Get(model.RequestsSuccessful); ok && counted && !r.metrics.Has(model.RequestsFailed) {
		r.metrics.Set(model.RequestsFailed, max(prompts-completed, 0))
	}
	if r.record.Get("ramp_up_strategy").IsBlank() {
		r.inferConcurrency(prompts)
		r.capConcurrency(prompts)
	} else {
		r.loadHint = "the request rate ramps up, so the file has no one load"
	}
	r.addResult()
}

var (
	// serverSetting identifies a swept setting by its name, for a file whose keys have been put in another order.
	serverSetting = regexp.MustCompile(`^[a-z][a-z0-9_]*-|^(?:max_num|max_model|enable|gpu_memory|kv_cache)_|_parallel_size$|^block_size$`)
	// vllmResultKey matches what is no setting, wherever it stands.
	vllmResultKey = regexp.MustCompile(`^(?:endpoint_type|backend|label|request_(?:through|good)put|max_output_tokens_per_s|max_concurrent_requests|rtfx)$|` +
		`^spec_decode_|^p[\d.]+_\w+_ms$`)
	// clientSetting matches the settings of the client, which a sweep writes among those of the server.
	clientSetting = regexp.MustCompile(`^(?:_|random_|dataset_|sharegpt_|sonnet_|ramp_up_)|^(?:num_prompts|num_warmups|burstiness|ignore_eos|seed)$`)

	// speculativeMethod finds the method in a setting and its value, which may be nested, dotted, or JSON or Python in a text.
	speculativeMethod = regexp.MustCompile(`^speculative_config\b.*\bmethod['"]?\s*:\s*['"]?([\w-]+)`)

	// sweptFields are the swept settings that tell a field.
	sweptFields = map[string]field{
		"max_concurrency": fieldConcurrency, "request_rate": fieldRequestRate,
		"random_input_len": fieldISL, "random_output_len": fieldOSL, "input_len": fieldISL, "output_len": fieldOSL,
		"tensor_parallel_size": fieldTP, "pipeline_parallel_size": layoutField("pp"), "data_parallel_size": fieldDP,
		"prefill_context_parallel_size": layoutField("pcp"), "decode_context_parallel_size": layoutField("dcp"),
	}
)

// readSwept makes a flag of a setting that a sweep gave to the server, so that each setting is a point of its own.
func (r *row) readSwept(f record.Field) {
	if nested := pythonFields(f); nested != nil && r.record.Line > 0 {
		for _, f := range nested {
			r.readSweptValue(f)
		}
	} else {
		r.readSweptValue(f)
	}
}

// pythonWord matches a string or a constant, as Python prints them.
var pythonWord = regexp.MustCompile(`'[^']*'|"[^"]*"|\b(?:True|False|None)\b`)

// pythonFields returns the fields that a sweep's JSON has for a dictionary or a list in its CSV, or nil for any other cell.
func pythonFields(f record.Field) (fields []record.Field) {
	if !strings.HasPrefix(f.Raw, "{'") && !strings.HasPrefix(f.Raw, "[") {
		return nil
	}
	text := pythonWord.ReplaceAllStringFunc(f.Raw, func(word string) string {
		if constant, ok := map[string]string{"True": "true", "False": "false", "None": "null"}[word]; ok {
			return constant
		}
		return strconv.Quote(word[1 : len(word)-1])
	})
	err := record.JSON(strings.NewReader("{"+strconv.Quote(f.Name)+":"+text+"}"), func(r *record.Record) error {
		fields = slices.DeleteFunc(slices.Clone(r.Fields), func(f record.Field) bool { return !f.Present() })
		return r.Err
	})
	if err != nil {
		return nil
	}
	return fields
}

func (r *row) readSweptValue(f record.Field) {
	name := strings.ReplaceAll(f.Key, "-", "_")
	told, tells := sweptFields[name]
	if tells {
		r.state(told, f)
	}
	if match := speculativeMethod.FindStringSubmatch(name + ":" + f.Raw); match != nil {
		r.infer(fieldSpec, record.NewField(f.Name, match[1]))
	}
	c := r.reader.column(name)
	switch {
	case tells && told < firstLayoutField:
	case c.role == statesField && c.field.String() == name && c.field != fieldModel:
		r.readAdded(f)
	case clientSetting.MatchString(name):
		r.extra(f)
	case f.InList:
		r.sweptFlags = append(r.sweptFlags, f.String())
	default:
		r.sweptFlags = append(r.sweptFlags, sweptFlag(strings.ReplaceAll(name, "_", "-"), f)...)
	}
}

// sweptFlag spells a setting in the same way whether it came from JSON or from the sweep's CSV, where 64 may be 64.0.
func sweptFlag(name string, f record.Field) []string {
	switch text := f.String(); {
	case f.Type == record.List, strings.EqualFold(text, "true"):
		return []string{"--" + name}
	case strings.EqualFold(text, "false"):
		return []string{"--no-" + name}
	default:
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			text = strconv.FormatFloat(number, 'f', -1, 64)
		}
		return []string{"--" + name, text}
	}
}
