package reader

import (
	"strconv"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// What a client's file leaves to be worked out from its other values.

// readColumns reads the fields that a table knows, and keeps some others as extras, under the names given.
func (r *row) readColumns(table columns, extras map[string]string) {
	for _, f := range r.record.Fields {
		if name, kept := extras[f.Key]; kept {
			f.Key = name
			r.extra(f)
		} else {
			r.apply(table[f.Key], f)
		}
	}
}

// outputThroughput reads the server's output rate, for a file that has no total.
func (r *row) outputThroughput(rate record.Field) { r.throughputFromOutput(r.number(rate)) }

// throughputFromOutput sets the server's output rate, and its total by the mean lengths, if those have been measured.
func (r *row) throughputFromOutput(output float64, measured bool) {
	total := 0.0
	inputTokens, hasInput := r.metrics.Get(model.InputTokensMean)
	if outputTokens, _ := r.metrics.Get(model.OutputTokensMean); hasInput && outputTokens > 0 {
		total = output * (inputTokens + outputTokens) / outputTokens
	}
	r.serverThroughput(total, output, measured)
}

// durationFromRate fills a missing duration from the rate of successful requests, which is per so many seconds.
func (r *row) durationFromRate(rate record.Field, seconds float64) {
	requests, _ := r.metrics.Get(model.RequestsSuccessful)
	if each, _, _ := rate.Number(); each > 0 && requests > 0 && !r.metrics.Has(model.Duration) {
		r.metrics.Set(model.Duration, seconds*requests/each)
	}
}

// impliedTPOT is the time after the first token over the tokens after it, or 0 where that is unknown.
func (r *row) impliedTPOT(stat model.Stat, outputTokens float64) float64 {
	latency, _ := r.metrics.Get(model.E2E[stat])
	ttft, streamed := r.metrics.Get(model.TTFT[stat])
	// Where nearly all the time passed before the first token, a proxy may have held back the stream.
	if !streamed || outputTokens < 2 || latency < 1.001*ttft {
		return 0
	}
	return (latency - ttft) / (outputTokens - 1)
}

func (r *row) clearFamilies(families ...map[model.Stat]*model.Metric) {
	for _, family := range families {
		for _, metric := range family {
			r.metrics.Clear(metric)
		}
	}
}

// stateLengths states the lengths that follow from the settings under a name.
func (r *row) stateLengths(name string, isl, osl int) {
	r.state(fieldISL, record.NewField(name, strconv.Itoa(isl)))
	r.state(fieldOSL, record.NewField(name, strconv.Itoa(osl)))
}
