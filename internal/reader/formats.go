package reader

import (
	"bytes"
	"regexp"

	"paretoboard/internal/reader/record"
)

// format is a kind of row, in JSON or in a table.
type format struct {
	// recognizes identifies a row by the names of its fields. For the header of a table, those have no values.
	recognizes func(*record.Record) bool
	// read parses a row. A format without it is known but can't be uploaded, and its refusal says what to do.
	read    func(*row)
	refusal string
	// isSettings, if set, recognises a row that may as well be a settings file. In an archive such a file is ignored.
	isSettings func(*record.Record) bool
	// spelling and throughput name what a row lacks, where the format's names aren't ours.
	spelling   map[field]string
	throughput string
}

// formats is searched in order, so a format comes before any whose marks its rows also bear.
var formats = []*format{
	{recognizes: isExport, read: readFlat},
	{recognizes: isSummary("series", "lowest_score"), refusal: "sums up evals, and holds none itself: upload /api/v1/evals.csv in its place"},
	{recognizes: isLMEval, read: readLMEval},
	{recognizes: isEval, read: readEval},
	{recognizes: isVLLM, read: readVLLM, throughput: "total_token_throughput"},
	{recognizes: isSGLang, read: readSGLang, throughput: "total_output_tokens"},
	{
		recognizes: isInferenceXAPI, read: readInferenceXAPI, throughput: "metrics.tput_per_gpu",
		spelling: map[field]string{fieldConcurrency: "conc"},
	},
	{
		recognizes: isInferenceXCI, read: readInferenceXCI, isSettings: lacksInferenceXMetrics, throughput: "tput_per_gpu",
		spelling: map[field]string{fieldHardware: "hw", fieldConcurrency: "conc"},
	},
	{recognizes: isAIPerf, read: readAIPerf, throughput: "total_token_throughput"},
	{recognizes: isGenAIPerf, read: readGenAIPerf, throughput: "output_token_throughput"},
	{recognizes: isInferencePerfSummary, refusal: "sums up the stages of inference-perf, and has no load: upload the stage_N_lifecycle_metrics.json files"},
	{recognizes: isInferencePerf, read: readInferencePerf, throughput: "successes.throughput"},
	{recognizes: isLLMPerf, read: readLLMPerf, throughput: "results_mean_output_throughput_token_per_s"},
	{recognizes: isTRTLLM, read: readTRTLLM, throughput: trtllmOutput},
	{recognizes: isLLMD, read: readLLMD, throughput: "throughput.output_token_rate"},
	{recognizes: isGuideLLM, read: readGuideLLM, throughput: "metrics.output_tokens_per_second"},
	{recognizes: isDashboard, read: readDashboard, throughput: "Throughput/GPU (tok/s)"},
	{recognizes: isSummary("job_success", "success_rate"), refusal: "sums up job counts, which would count twice: upload /api/v1/job-counts.csv in its place"},
	{recognizes: isJobCount, read: readJobCount},
	{recognizes: isRunChangelog, read: readRunChangelog},
	{recognizes: isAvailability, refusal: "is InferenceX's list of the days that have results, and holds none itself: " + saveBenchmarks},
	{recognizes: hasAll("runs", "runs.0.github_run_id"), refusal: "is InferenceX's list of CI runs, and holds no results itself: " + saveBenchmarks},
	{recognizes: isEvalScope, refusal: evalScopeRefusal},
	{recognizes: isGenAIBench, refusal: "is the output of genai-bench" + asOwnRows},
	{recognizes: isLlamaBench, refusal: "is the output of llama-bench" + asOwnRows},
	flatFormat,
}

// document is a kind of file that is neither JSON nor a table.
type document struct {
	// recognizes identifies a file by its start, which is in UTF-8 if it is text.
	recognizes func(head []byte) bool
	// read parses a file. It gives each entry to [file.readRow], and reports a malformed file with [file.rejectFile].
	// A document without it is known but can't be uploaded, and its refusal says what to do.
	read    func(*file) error
	refusal string
	// mayHoldResults marks a refusal that stands even in an archive, where other files are merely ignored.
	mayHoldResults bool
}

var documents = []document{
	{recognizes: matches(`(?m)^\s*(?:-\s+)?config-keys:`), read: readProjectChangelog},
	{
		recognizes: matches(`(?m)^\s+(?:-\s+)?(?:search-space|seq-len-configs):`),
		refusal:    "is a sweep plan, not benchmark results: use paretoboard plan upload, or send it to POST /api/v1/plans",
	},
	{
		recognizes: startsWith("\xd0\xcf\x11\xe0"), mayHoldResults: true,
		refusal: "is an old Excel file, or one with a password: save it as XLSX without one, or as CSV",
	},
	{recognizes: startsWith("PAR1"), refusal: "is a Parquet file, which can't be uploaded: export the results as CSV or JSON"},
	{
		recognizes: startsWith("BZh9", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "7z\xbc\xaf", "Rar!\x1a"),
		refusal:    "is compressed in a way that can't be read: use gzip, zip or tar.gz",
	},
	{recognizes: matches(`(?i)^\s*<(?:!doctype html|html)`), refusal: "is a web page, as a failed download leaves: sign in, and download the results again"},
}

const (
	knownFormats = "upload the output of vLLM, SGLang, AIPerf, GenAI-Perf, GuideLLM, inference-perf, LLMPerf, trtllm-bench, llm-d, lm-eval or InferenceX, " +
		"or rows of JSON, CSV or XLSX with fields such as concurrency, total_tok_s_per_gpu and tpot_median_s"
	saveBenchmarks = "upload a reply of its /api/v1/benchmarks or /api/v1/benchmarks/history"
)

func recognize(r *record.Record) *format {
	for _, f := range formats {
		if f.recognizes(r) {
			return f
		}
	}
	return nil
}

func hasAll(keys ...string) func(*record.Record) bool {
	return func(r *record.Record) bool { return r.Has(keys...) }
}

// isSummary recognises one of our own tables by a column, as CSV or as a list in a JSON object.
func isSummary(list, column string) func(*record.Record) bool {
	return func(r *record.Record) bool {
		return r.Has(column, "synthetic") && !hasFlatMetric(r) || r.Has(list+".0."+column)
	}
}

func matches(pattern string) func([]byte) bool { return regexp.MustCompile(pattern).Match }

func startsWith(marks ...string) func([]byte) bool {
	return func(head []byte) bool {
		for _, mark := range marks {
			if bytes.HasPrefix(head, []byte(mark)) {
				return true
			}
		}
		return false
	}
}

func isAvailability(r *record.Record) bool {
	return r.Has("spec_method", "hardware", "date") && !r.Has("conc") && !hasFlatMetric(r)
}
