package reader

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

var trtllmColumns = func() columns {
	table := columns{
		"world_info.tp_size": fieldColumn(fieldTP), "world_info.pp_size": fieldColumn(layoutField("pp")),
		"world_info.ep_size": fieldColumn(layoutField("ep")), "world_info.world_size": fieldColumn(fieldGPUs),
		"request_info.num_requests":          metricColumn(model.RequestsSuccessful, asIs),
		"request_info.avg_input_length":      metricColumn(model.InputTokensMean, asIs),
		"request_info.avg_output_length":     metricColumn(model.OutputTokensMean, asIs),
		"performance.total_latency_ms":       metricColumn(model.Duration, milliseconds),
		"performance.total_latency_s":        metricColumn(model.Duration, asIs),
		"performance.avg_request_latency_ms": metricColumn(model.E2E[model.Mean], milliseconds),
		"streaming_metrics.avg_ttft_ms":      metricColumn(model.TTFT[model.Mean], milliseconds),
		"streaming_metrics.avg_tpot_ms":      metricColumn(model.TPOT[model.Mean], milliseconds),
	}
	table.addFamily("performance.request_latency_percentiles_ms.STAT", model.E2E, milliseconds)
	table.addFamily("streaming_metrics.ttft_percentiles.STAT", model.TTFT, milliseconds)
	table.addFamily("streaming_metrics.tpot_percentiles.STAT", model.TPOT, milliseconds)
	return table
}()

const (
	trtllmOutput     = "performance.system_output_throughput_tok_s"
	trtllmTotal      = "performance.system_total_throughput_tok_s"
	trtllmConcurrent = "request_info.avg_num_concurrent_requests"
)

// trtllmExtras are kept as extras, under these names.
var trtllmExtras = map[string]string{
	"performance.request_throughput_req_s": "request_throughput", trtllmConcurrent: "concurrency_mean",
	"world_info.max_batch_size": "max_batch_size", "world_info.max_num_tokens": "max_num_tokens",
}

// trtllmPrecisions gives the precision of each quantisation that has one plain name.
var trtllmPrecisions = map[string]string{"FP8": "fp8", "FP8_BLOCK_SCALES": "fp8", "FP8_PER_CHANNEL_PER_TOKEN": "fp8", "NVFP4": "fp4"}

func isTRTLLM(r *record.Record) bool { return r.Has(trtllmOutput) }

// readTRTLLM reads the report of trtllm-bench throughput.
func readTRTLLM(r *row) {
	r.readColumns(trtllmColumns, trtllmExtras)
	if total := r.record.Get(trtllmTotal); total.Present() {
		r.reportedThroughput(total, r.record.Get(trtllmOutput))
	} else {
		r.outputThroughput(r.record.Get(trtllmOutput))
	}
	r.inferModel(r.record.Get("engine.model"))
	if path := r.record.Get("engine.model_path"); !path.IsBlank() {
		r.infer(fieldCheckpoint, path)
	}
	r.infer(fieldCheckpoint, r.record.Get("engine.model"))
	r.set(fieldFramework, textValue("trt"), inferred)
	if precision, ok := trtllmPrecisions[strings.TrimPrefix(r.record.Get("engine.quantization").String(), "QuantAlgo.")]; ok {
		r.set(fieldPrecision, textValue(precision), inferred)
	}
	r.infer(fieldSpec, r.record.Get("decoding_stats.mode"))
	r.readTRTLLMLoad()
	r.addResult()
}

// readTRTLLMLoad infers the load. A report has only the mean number of requests in flight, which falls short of the
// setting as the benchmark ends.
func (r *row) readTRTLLMLoad() {
	requests := r.requestsSent()
	mean, measured, _ := r.record.Get(trtllmConcurrent).Number()
	setting, _, _ := r.record.Get("--concurrency").Count()
	switch {
	case r.reader.given[fieldConcurrency].present():
	case setting > 0 && mean <= float64(setting) && mean > min(float64(setting), requests)/2:
		r.set(fieldConcurrency, countValue(int(min(float64(setting), requests))), inferred)
	case !measured || mean > 0.9*requests:
		r.inferConcurrency(requests)
	case mean > 0 && mean < math.MaxInt32:
		r.set(fieldConcurrency, countValue(int(math.Ceil(mean))), inferred)
		r.warn("concurrency_measured", "", "the report doesn't state the concurrency that was set, so the measured mean of %.1f was rounded up: "+
			"give concurrency, so that later runs meet this point", mean)
	}
}

const trtllmOverview = "PERFORMANCE OVERVIEW"

// trtllmSections gives the place of each section in a printed report.
var trtllmSections = map[string]int{
	"ENGINE DETAILS": 1, "PYTORCH BACKEND": 1, "AUTODEPLOY BACKEND": 1, "REQUEST DETAILS": 2, "WORLD + RUNTIME INFORMATION": 3,
	trtllmOverview: 4, "STATISTICS": 4, "DECODING STATISTICS": 5, "DATASET DETAILS": 6,
}

var trtllmLabels = func() labels {
	table := labels{
		"model": "engine.model", "model path": "engine.model_path", "quantization": "engine.quantization",
		"tp size": "world_info.tp_size", "pp size": "world_info.pp_size", "ep size": "world_info.ep_size",
		"max runtime batch size": "world_info.max_batch_size", "max runtime tokens": "world_info.max_num_tokens",
		"number of requests": "request_info.num_requests", "number of concurrent requests": trtllmConcurrent,
		"average input length (tokens)": "request_info.avg_input_length", "average output length (tokens)": "request_info.avg_output_length",
		"request throughput (req/sec)":         "performance.request_throughput_req_s",
		"total output throughput (tokens/sec)": trtllmOutput, "total token throughput (tokens/sec)": trtllmTotal,
		"token throughput (tokens/sec)": trtllmOutput, // in older versions, and of output only
		"total latency (ms)":            "performance.total_latency_ms", "total latency (seconds)": "performance.total_latency_s",
		"average request latency (ms)":              "performance.avg_request_latency_ms",
		"average time-to-first-token [ttft] (ms)":   "streaming_metrics.avg_ttft_ms",
		"average time-per-output-token [tpot] (ms)": "streaming_metrics.avg_tpot_ms",
	}
	for _, stat := range []string{"p50", "p90", "p95", "p99"} {
		table["[latency] "+stat] = "performance.request_latency_percentiles_ms." + stat
		table["[ttft] "+stat] = "streaming_metrics.ttft_percentiles." + stat
		table["[tpot] "+stat] = "streaming_metrics.tpot_percentiles." + stat
	}
	return table
}()

var (
	trtllmTitle     = regexp.MustCompile(`^(.*?)= ([A-Z][A-Z +]+?)(?: \((\w+)\))?\s*$`)
	concurrencyFlag = regexp.MustCompile(`--concurrency[ =](\d+)\b`)
	// fourPlaces matches a value as trtllm-bench prints it.
	fourPlaces = regexp.MustCompile(`\.\d{4}$`)
)

// trtllmScanner finds the reports of trtllm-bench in a log.
type trtllmScanner struct {
	found func(*printedResult)
	// concurrency is that of the last command line, if the log has one.
	concurrency string
	// result is the one whose report is being read, or nil, and section is the place of its last title.
	result     *printedResult
	section    int
	prefixWord string
}

func (s *trtllmScanner) scan(line logLine) {
	if strings.Contains(line.text, "= ") {
		if match := trtllmTitle.FindStringSubmatch(line.text); match != nil && trtllmSections[match[2]] > 0 {
			s.startSection(line.number, match[1], match[2], match[3])
			return
		}
	}
	if strings.Contains(line.text, "--concurrency") {
		if match := concurrencyFlag.FindStringSubmatch(line.text); match != nil {
			s.end()
			s.concurrency = match[1]
		}
	}
	if s.result == nil {
		return
	}
	// A report has no last line, so what follows it in the log may name a model or a layout again.
	key, label, value, ok := trtllmLabels.find(line.text, s.prefixWord)
	if isSetting := strings.HasPrefix(key, "engine.") || strings.HasPrefix(key, "world_info."); ok && (!isSetting || s.section < trtllmSections[trtllmOverview]) {
		s.result.add(key, label, value)
	}
}

func (s *trtllmScanner) startSection(line int, prefix, title, detail string) {
	section := trtllmSections[title]
	if section <= s.section || title == "DATASET DETAILS" {
		s.end()
	}
	if s.result == nil && section <= trtllmSections[trtllmOverview] {
		s.result, s.prefixWord = &printedResult{at: place{line: line}, date: dateIn(prefix)}, lastWord(prefix)
	}
	if s.result != nil {
		if s.section = section; title == "DECODING STATISTICS" && detail != "" {
			s.result.add("decoding_stats.mode", title, detail)
		}
	}
}

func (s *trtllmScanner) end() {
	p := s.result
	if s.result, s.section = nil, 0; p == nil || !isTRTLLM(&p.record) {
		return
	}
	measured := slices.DeleteFunc(slices.Clone(p.record.Fields), func(f record.Field) bool { return f.Key == "decoding_stats.mode" })
	if last := measured[len(measured)-1]; !fourPlaces.MatchString(last.Raw) && fourPlaces.MatchString(measured[max(len(measured)-2, 0)].Raw) {
		p.problem = "the report is cut short at " + strconv.Quote(last.Name) + ": copy all of it"
	}
	p.add("--concurrency", "--concurrency", s.concurrency)
	p.columns, p.format, s.concurrency = trtllmColumns, &format{read: readTRTLLM, throughput: "Total Output Throughput (tokens/sec)"}, ""
	s.found(p)
}
