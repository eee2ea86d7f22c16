package reader

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// vllm bench serve and sglang.bench_serving print a table under the same title, and before it their arguments.
const servingTitle = "Serving Benchmark Result"

var servingLabels = func() labels {
	table := labels{
		"backend": "backend", "successful requests": "completed", "failed requests": "failed", "benchmark duration (s)": "duration",
		"maximum request concurrency": "max_concurrency", "max request concurrency": "max_concurrency",
		"max reqeuest concurrency": "max_concurrency", //nolint:misspell // as SGLang printed it for a time
		"traffic request rate":     "request_rate", "request rate configured (rps)": "request_rate",
		"total input tokens": "total_input_tokens", "total generated tokens": "total_output_tokens",
		"total generated tokens (retokenized)": "total_output_tokens_retokenized",
		"request throughput (req/s)":           "request_throughput", "request goodput (req/s)": "request_goodput",
		"output token throughput (tok/s)": "output_throughput", "total token throughput (tok/s)": "total_token_throughput",
		"peak output token throughput (tok/s)": "max_output_tokens_per_s", "peak concurrent requests": "max_concurrent_requests",
		"concurrency": "concurrency", "accept length": "accept_length",
	}
	for stat := range statNames {
		for label, name := range map[string]string{"ttft": "ttft", "tpot": "tpot", "itl": "itl", "e2el": "e2el", "e2e latency": "e2e_latency"} {
			table[stat+" "+label+" (ms)"] = stat + "_" + name + "_ms"
		}
	}
	return table
}()

var (
	servingHeader = regexp.MustCompile(`^(.*?)={3,} ?` + servingTitle + ` ?={3,}`)
	// argument matches a setting in Python's print of a Namespace.
	argument = regexp.MustCompile(`[(, ]([a-z_]+)=(?:'([^']*)'|([^,)]*))`)
	// loadLine matches what vLLM says of the load as it starts.
	loadLine = regexp.MustCompile(`(Traffic request rate|Maximum request concurrency): *([\w.]+)`)
	// wholeValue matches a value that the end of a file hasn't cut.
	wholeValue = regexp.MustCompile(`\.\d\d$`)
)

// servingScanner finds the results of vLLM's and SGLang's clients in a log.
type servingScanner struct {
	found func(*printedResult)
	// arguments are those printed since the last result.
	arguments map[string]string
	// result is the one whose table is being read, or nil.
	result     *printedResult
	prefixWord string
}

func (s *servingScanner) scan(line logLine) {
	switch text := line.text; {
	case strings.Contains(text, servingTitle):
		if match := servingHeader.FindStringSubmatch(text); match != nil {
			s.end(false)
			s.result, s.prefixWord = &printedResult{at: place{line: line.number}, date: dateIn(match[1])}, lastWord(match[1])
		}
	case strings.Contains(text, "Namespace(") && strings.Contains(text, "num_prompts="):
		s.end(false)
		s.arguments = map[string]string{}
		for _, match := range argument.FindAllStringSubmatch(text, -1) {
			s.arguments[match[1]] = strings.Clone(match[2] + match[3])
		}
	case s.result != nil && strings.Contains(text, "===================="):
		s.end(true)
	case s.result != nil:
		if key, label, value, ok := servingLabels.find(text, s.prefixWord); ok {
			s.result.add(key, label, value)
		}
	case strings.Contains(text, "Traffic ramp-up strategy"):
		s.setArgument("ramp_up_strategy", "set")
	case strings.Contains(text, " request "):
		if match := loadLine.FindStringSubmatch(text); match != nil {
			s.setArgument(servingLabels[strings.ToLower(match[1])], match[2])
		}
	}
}

func (s *servingScanner) setArgument(name, value string) {
	if s.arguments == nil {
		s.arguments = map[string]string{}
	}
	s.arguments[name] = value
}

// end finishes the table that is being read, if any. closed says whether its last rule was there.
func (s *servingScanner) end(closed bool) {
	p, arguments := s.result, s.arguments
	if p == nil {
		return
	}
	s.result, s.arguments = nil, nil
	if !p.record.Has("completed") {
		return // other tools have the same title
	}
	if last := p.record.Fields[len(p.record.Fields)-1]; !closed && (!strings.HasSuffix(last.Key, "_ms") || !wholeValue.MatchString(last.Raw)) {
		p.problem = "the result is cut short after " + last.Name + ": copy it down to its last line of = signs"
	}
	for i, f := range p.record.Fields {
		if f.Raw == "not set" {
			p.record.Fields[i].Raw = "none"
		}
	}
	// Only SGLang prints these, and people who quote a table may leave out either.
	if p.record.Has("total_output_tokens_retokenized") || p.record.Has("concurrency") {
		p.completeSGLang(arguments)
	} else {
		p.completeVLLM(arguments)
	}
	s.found(p)
}

// addArgument adds a printed argument under a key, unless it is None.
func (p *printedResult) addArgument(key string, arguments map[string]string, name string) {
	if value := record.NewField(name, arguments[name]); !value.IsBlank() && !p.record.Has(key) {
		p.add(key, name, value.Raw)
	}
}

// replace gives a field a more exact value.
func (p *printedResult) replace(key string, value float64) {
	const rounding = 0.0051
	for i, f := range p.record.Fields {
		if f.Key == key && math.Abs(p.number(key)-value) <= rounding {
			p.record.Fields[i].Raw = strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
}

func (p *printedResult) completeVLLM(arguments map[string]string) {
	if rate, err := strconv.ParseFloat(arguments["request_rate"], 64); err == nil {
		p.replace("request_rate", rate)
	}
	for _, name := range []string{"max_concurrency", "request_rate", "num_prompts", "ramp_up_strategy"} {
		p.addArgument(name, arguments, name)
	}
	p.addArgument("model_id", arguments, "model")

	// The table names the load, where there is one, in the versions that count failed requests. An older table alone
	// doesn't tell that all requests were sent at once.
	_, uncapped := arguments["max_concurrency"]
	if !p.record.Has("num_prompts") && (p.record.Has("failed") || uncapped && !p.record.Has("max_concurrency")) {
		p.add("num_prompts", "Successful requests", strconv.FormatFloat(p.number("completed")+p.number("failed"), 'f', -1, 64))
	}
	workload := p.vllmWorkload(arguments)
	p.columns, p.format = vllmColumns, &format{throughput: "Total token throughput (tok/s)", read: func(r *row) {
		r.infer(fieldWorkload, record.NewField("dataset_name", workload))
		readVLLM(r)
	}}
}

// vllmWorkload names the dataset, or the random lengths if the means are near them. Otherwise it is empty.
func (p *printedResult) vllmWorkload(arguments map[string]string) string {
	switch dataset := arguments["dataset_name"]; dataset {
	case "sharegpt", "burstgpt":
		return dataset
	case "random":
	default:
		return "" // the name of a loader, such as hf or custom, says nothing of the prompts
	}
	length := func(names ...string) int {
		for _, name := range names {
			if tokens, err := strconv.Atoi(arguments[name]); err == nil {
				return tokens
			}
		}
		return 0
	}
	isl, osl := length("input_len", "random_input_len")+length("random_prefix_len"), length("output_len", "random_output_len")
	isNear := func(total string, length int) bool {
		requests := p.number("completed")
		return length > 0 && length < 1e9 && math.Abs(p.number(total)-requests*float64(length)) <= lengthTolerance*requests*float64(length)
	}
	if !isNear("total_input_tokens", isl) || !isNear("total_output_tokens", osl) {
		return ""
	}
	return model.Workload(isl, osl)
}

func (p *printedResult) completeSGLang(arguments map[string]string) {
	for _, name := range []string{"dataset_name", "random_input_len", "random_output_len", "random_range_ratio"} {
		p.addArgument(name, arguments, name)
	}
	p.addArgument("server_info.model_path", arguments, "model")
	// Other datasets set their own number of requests.
	if sent, err := strconv.Atoi(arguments["num_prompts"]); err == nil && strings.HasPrefix(arguments["dataset_name"], "random") && !p.record.Has("failed") {
		p.add("failed", "num_prompts", strconv.FormatFloat(max(float64(sent)-p.number("completed"), 0), 'f', -1, 64))
	}
	// Throughput follows from the duration, which at two places is too coarse for a short benchmark.
	if rate := p.number("total_token_throughput"); rate > p.number("duration") {
		p.replace("duration", (p.number("total_input_tokens")+p.number("total_output_tokens"))/rate)
	}
	for i, f := range p.record.Fields {
		if f.Key == "total_token_throughput" {
			p.record.Fields[i].Key = "total_throughput"
		}
	}
	p.columns, p.format = sglangColumns, &format{throughput: "Total generated tokens", read: readSGLang}
}
