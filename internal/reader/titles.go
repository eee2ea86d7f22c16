package reader

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"paretoboard/internal/model"
)

// A title is what people call a column, such as "Total token throughput (tok/s)". It is read if it can mean only one
// thing. Titles give way to our own names, under which a row may state the same thing.

// fieldTitles gives the titles of fields, squashed.
var fieldTitles = func() columns {
	table := columns{}
	for f, titles := range map[field]string{
		fieldModel:     "modelname modelid",
		fieldWorkload:  "dataset datasetname islosl inputoutputlen inputoutputlength",
		fieldHardware:  "gpu gpumodel gpuname accelerator acceleratortype chip hardwaretype",
		fieldFramework: "engine inferenceengine servingengine servingframework inferenceframework",
		fieldPrecision: "quant quantization quantisation weightprecision",
		fieldSpec:      "speculativedecoding speculation speculativemethod",
		fieldImage:     "dockerimage containerimage",
		fieldISL:       "inlen promptlen promptlength inputseqlen inputsequencelength randominputlen inputlengthtokens inputlentokens isltokens",
		fieldOSL:       "outlen generationlength outputseqlen outputsequencelength randomoutputlen outputlengthtokens outputlentokens osltokens",
		fieldConcurrency: "users numusers concurrentusers virtualusers clients numclients concurrentclients concurrentrequests parallelrequests " +
			"concurrencylevel maxconc ofmaxconcurrency maximumrequestconcurrency",
		fieldRequestRate:            "requestratereqs requestraterps requestrateqps ratereqs targetqps targetrps arrivalrate",
		fieldGPUs:                   "ngpu ngpus numgpu gpunum numberofgpus noofgpus ofgpus totalgpus gpusused",
		fieldTP:                     "tensorparallel tensorparallelism tpdegree",
		fieldDP:                     "dataparallel dataparallelism dataparallelsize replicas",
		layoutField("pp"):           "pipelineparallel pipelineparallelism",
		layoutField("ep"):           "expertparallel expertparallelism expertparallelsize",
		layoutField("pcp"):          "pcpsize prefillcontextparallelsize",
		layoutField("dcp"):          "dcpsize decodecontextparallelsize",
		layoutField("dp_attention"): "enabledpattention",
	} {
		for title := range strings.FieldsSeq(titles) {
			table[title] = fieldColumn(f)
		}
	}
	for metric, titles := range map[*model.Metric]string{
		model.RequestsSuccessful: "successfulrequests completedrequests",
		model.RequestsFailed:     "failedrequests",
		model.Duration:           "benchmarkdurations",
		model.InputTokensMean:    "meaninputtokens avginputtokens meaninputlength avginputlength avginputlen",
		model.OutputTokensMean:   "meanoutputtokens avgoutputtokens meanoutputlength avgoutputlength avgoutputlen",
	} {
		for title := range strings.FieldsSeq(titles) {
			table[title] = metricColumn(metric, asIs)
		}
	}
	return table
}()

// unclearTitles gives the field that a title may mean, where it often means something else: a QPS may be measured, and
// a backend may be the client's protocol.
var unclearTitles = map[string]string{
	"c": "concurrency", "batch": "concurrency", "batchsize": "concurrency", "bs": "concurrency", "threads": "concurrency",
	"rate": "request_rate", "qps": "request_rate", "rps": "request_rate", "backend": "framework", "dtype": "precision", "device": "hardware",
	"input": "isl", "inputtokens": "isl", "prompttokens": "isl", "output": "osl", "outputtokens": "osl", "dpsize": "dp",
}

// readTitle returns the column that a name stands for. If the name says too little, it returns the names that it may mean.
func readTitle(key string) (c *column, meanings []string) {
	const longest = 80
	if len(key) > longest {
		return nil, nil
	}
	name := squash(key)
	if c := fieldTitles[name]; c != nil {
		return c, nil
	}
	if meaning, ok := unclearTitles[name]; ok {
		return nil, []string{meaning}
	}
	switch t, ok := parseMetricTitle(key); {
	case !ok:
		return nil, nil
	case t.family != "":
		return t.latency()
	default:
		return t.throughput()
	}
}

// metricTitle is what the words of a title say. Its members are empty where they say nothing.
type metricTitle struct {
	family, stat, unit string // of a latency
	tokens, per        string // of a throughput: which tokens, and per "gpu" or "user"
	rate               string // "tok/s", or "tps" where only that abbreviation says so
}

var (
	titleSymbols = strings.NewReplacer("p99.9", "p999", "p99_9", "p999", "/", " per ", "%", " percent ", "µ", "u", "μ", "u")
	// titlePhrases makes one word of each phrase. Words are set apart by two spaces, so that phrases can adjoin.
	titlePhrases = func() *strings.Replacer {
		var pairs []string
		add := func(word string, phrases ...string) {
			for _, phrase := range phrases {
				pairs = append(pairs, " "+strings.ReplaceAll(phrase, " ", "  ")+" ", " "+word+" ")
			}
		}
		add("ttft", "time to first token", "first token")
		add("tpot", "time per output token")
		add("itl", "inter token")
		add("e2e", "end to end", "request latency")
		add("ms", "ms per token", "ms per tok")
		add("std", "std dev")
		add("pergpu", "per gpu", "per chip", "per card", "per device")
		add("peruser", "per user", "per request", "per req", "per session", "per stream")
		add("persecond", "per second", "per sec", "per s", "tok s", "toks s", "tokens s", "token s", "tok sec", "tokens sec")
		return strings.NewReplacer(pairs...)
	}()
	titleSynonyms = map[string]string{
		"average": "mean", "avg": "mean", "med": "median", "p50": "median", "stddev": "std", "stdev": "std", "e2el": "e2e",
		"sec": "s", "secs": "s", "seconds": "s", "msec": "ms", "millis": "ms", "milliseconds": "ms", "out": "output", "prompt": "input",
		"gpu": "pergpu", "user": "peruser", "tput": "throughput", "toks": "tok", "token": "tok", "tokens": "tok", "intvty": "interactivity",
	}
)

// parseMetricTitle reports false unless it knows every word, so that "Peak output tok/s" is not the output throughput.
func parseMetricTitle(key string) (t metricTitle, ok bool) {
	words := strings.FieldsFunc(titleSymbols.Replace(key), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	var isLatency, hasTokens bool
	for word := range strings.FieldsSeq(titlePhrases.Replace(" " + strings.Join(words, "  ") + " ")) {
		var part *string
		switch word = cmp.Or(titleSynonyms[word], word); word {
		case "ttft", "tpot", "itl", "e2e":
			part = &t.family
		case "mean", "median", "std", "p75", "p90", "p95", "p99", "p999":
			part = &t.stat
		case "s", "ms", "us", "ns":
			part = &t.unit
		case "total", "output", "input", "generation", "gen", "decode", "prefill":
			part = &t.tokens
		case "pergpu", "peruser":
			part = &t.per
		case "interactivity":
			t.per, t.rate = "peruser", "tok/s"
		case "throughput", "persecond":
			t.rate = "tok/s"
		case "tps":
			t.rate = cmp.Or(t.rate, word)
		case "latency":
			isLatency = true
		case "tok":
			hasTokens = true
		case "in", "aggregate", "system", "server":
		default:
			return t, false
		}
		if part != nil && *part != "" && *part != word {
			return t, false
		} else if part != nil {
			*part = word
		}
	}
	if t.family == "" && !isLatency {
		return t, t.rate != "" && t.unit == ""
	}
	t.family = cmp.Or(t.family, "e2e")
	return t, t.rate == "" && t.tokens == "" && t.per == "" && !hasTokens
}

var latencyFamilies = map[string]map[model.Stat]*model.Metric{"ttft": model.TTFT, "tpot": model.TPOT, "itl": model.ITL, "e2e": model.E2E}

// latency needs a statistic and a unit. The meanings keep whichever of them is given.
func (t metricTitle) latency() (c *column, meanings []string) {
	if t.stat != "" && t.unit != "" {
		return metricColumn(latencyFamilies[t.family][statNames[t.stat]], timeUnits[t.unit]), nil
	}
	for _, stat := range statedOr(t.stat, "median", "mean") {
		for _, unit := range statedOr(t.unit, "ms", "s") {
			meanings = append(meanings, t.family+"_"+stat+"_"+unit)
		}
	}
	return nil, meanings
}

var throughputs = map[string]*model.Metric{"total": model.TotalThroughput, "output": model.OutputThroughput, "input": model.InputThroughput}

// throughput needs to know which tokens count. It is the whole server's unless the title says per GPU.
func (t metricTitle) throughput() (c *column, meanings []string) {
	metric := throughputs[t.tokens]
	switch {
	case t.per == "peruser" && (t.tokens == "total" || t.tokens == "input" || t.tokens == "prefill"):
		return nil, nil
	case t.per == "peruser" && (t.stat == "median" || t.stat == "mean"): // a p99 may be either tail
		return metricColumn(model.Interactivity[statNames[t.stat]], asIs), nil
	case t.stat != "" && t.stat != "mean":
		return nil, nil
	case t.per == "peruser":
		return nil, []string{"interactivity_median", "interactivity_mean"}
	case metric == nil, t.rate == "tps" && t.tokens == "total": // "Total TPS" is often the output of all users
	case t.per == "pergpu":
		return metricColumn(metric, asIs), nil
	default:
		return &column{role: holdsServerRate, metric: metric}, nil
	}
	meanings = []string{"total_tok_s", "output_tok_s"}
	if t.tokens == "prefill" {
		meanings = []string{"input_tok_s"}
	} else if t.tokens != "" && t.tokens != "total" {
		meanings = []string{"output_tok_s"}
	}
	for i, name := range slices.Clone(meanings) {
		if t.per == "pergpu" {
			meanings[i] += "_per_gpu"
		} else {
			meanings = append(meanings, name+"_per_gpu")
		}
	}
	if t.per == "" && t.tokens != "total" && t.tokens != "prefill" {
		meanings = append(meanings, "interactivity_median")
	}
	return nil, meanings
}

func statedOr(stated string, choices ...string) []string {
	if stated != "" {
		return []string{stated}
	}
	return choices
}

// Explained adds to a name what sets it apart from those that it could be taken for.
func Explained(name string) string {
	if note, ok := map[string]string{
		"total_tok_s": "the whole server's input and output", "output_tok_s": "the whole server's output", "input_tok_s": "the whole server's input",
		"interactivity_median": "one user's output", "request_rate": "as set, not as measured", "dp": "replicas, which multiply the GPUs",
		"isl": "of one request", "osl": "of one request",
	}[name]; ok {
		return name + " (" + note + ")"
	}
	return name
}

// typoMeanings returns the names that an unknown one may be a typo for.
func typoMeanings(key string) []string {
	const shortest, longest = 5, 40 // one typo turns a shorter name into another word
	last := key[strings.LastIndex(key, ".")+1:]
	if c := flatColumns[squash(last)]; c != nil && c.role == holdsMetric && c.metric.Axis != model.NoAxis {
		return []string{last} // nested, as under "metrics"
	}
	name := squash(key)
	for _, known := range flatNames {
		if len(name) > longest || len(known.squashed) < shortest || !oneTypoApart(name, known.squashed) {
			continue
		}
		if t, _ := parseMetricTitle(known.name); t.family != "" { // the typo may be in the unit
			return []string{strings.TrimSuffix(known.name, "s") + "ms", known.name}
		}
		return []string{known.name}
	}
	return nil
}

// oneTypoApart reports whether two names differ by a letter added, dropped, changed or swapped with the next.
// A digit that differs is no typo: p25 is not p75.
func oneTypoApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) > 2 || len(b) > 2 || strings.ContainsAny(a+b, "0123456789") {
		return false
	}
	return max(len(a), len(b)) == 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
