package reader

import (
	"bytes"
	"regexp"

	"paretoboard/internal/reader/record"
)

// The files that are neither JSON nor a table, but may hold results: YAML reports and logs.

var (
	guideLLMYAML = regexp.MustCompile(`(?ms)^benchmarks:.*^[ -]+(?:type_|request_totals):`)
	llmdYAML     = regexp.MustCompile(`(?ms)^(?:results:.*^ +request_performance|metrics:.*^ +output_tokens_per_sec):`)
)

// isYAMLReport recognises the start of a report of GuideLLM or llm-d, but not a page that quotes one.
func isYAMLReport(head []byte) bool {
	return !bytes.Contains(head, []byte("\n```")) &&
		(bytes.Contains(head, []byte("benchmarks:")) && guideLLMYAML.Match(head) || bytes.Contains(head, []byte("_per")) && llmdYAML.Match(head))
}

// readOtherText reads a YAML report, or else looks through the file as a log. If it has no results, f.known stays false.
func (f *file) readOtherText(head []byte) error {
	if isYAMLReport(head) && !f.startsAsLog() {
		f.known = true
		return record.YAML(f.text, f.readRecord)
	}
	for _, tool := range unreadOutputs {
		if bytes.Contains(head, []byte(tool.mark)) {
			f.refusal = tool.refusal
		}
	}
	return f.readLog()
}

// unreadOutputs identifies the text of tools that are known but not read.
var unreadOutputs = []struct{ mark, refusal string }{
	{"Time taken for tests (s)", evalScopeRefusal},
	{"MLPerf Results Summary", mlperfRefusal},
	{":::MLLOG", mlperfRefusal},
	{"Metric,avg,min,max", "is the CSV of AIPerf or GenAI-Perf, which lacks the load: upload the JSON file beside it"},
}

const (
	asOwnRows        = ", which isn't read: copy its numbers into a table with the columns concurrency, output_tok_s, total_tok_s and tpot_median_s"
	evalScopeRefusal = "is the output of EvalScope" + asOwnRows
	mlperfRefusal    = "is the output of MLPerf's LoadGen" + asOwnRows
)

func isEvalScope(r *record.Record) bool {
	return r.Has("time_taken_for_tests_(s)") || r.Has("test_duration_(s)", "total_requests") || r.Has("percentiles", "ttft_(s)")
}

func isGenAIBench(r *record.Record) bool {
	return r.Has("aggregated_metrics.num_concurrency") || r.Has("aggregated_metrics.scenario")
}

// isLlamaBench recognises the JSON, the CSV or the Markdown table of llama.cpp's llama-bench.
func isLlamaBench(r *record.Record) bool {
	return r.Has("n_prompt", "n_gen", "avg_ts") || r.Has("model", "backend", "test", "t/s")
}
