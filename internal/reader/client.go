package reader

import (
	"math"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// What the benchmark clients share. They see a whole server from outside, and know nothing of its GPUs.

// requestedModel takes the model from the name that the client asked for, which is mostly that of the checkpoint.
func (r *row) requestedModel(name record.Field) {
	r.inferModel(name)
	r.infer(fieldCheckpoint, name)
}

// serverThroughput sets the throughputs of the whole server, in tokens a second.
func (r *row) serverThroughput(total, output float64, measured bool) {
	r.server.total, r.server.output = total, output
	r.zeroThroughput = measured && total == 0 && output == 0
}

// countedTokens takes the throughputs and the mean lengths from the tokens of all successful requests.
// The requests and the duration must have been measured.
func (r *row) countedTokens(inputTokens, outputTokens record.Field) {
	input, hasInput := r.number(inputTokens)
	output, hasOutput := r.number(outputTokens)
	requests, _ := r.metrics.Get(model.RequestsSuccessful)
	seconds, _ := r.metrics.Get(model.Duration)
	if r.inputUncounted = hasInput && input == 0 && output > 0; r.inputUncounted && requests > 0 && seconds > 0 && !math.IsInf(output/seconds, 0) {
		r.metrics.Set(model.OutputTokensMean, output/requests)
		r.serverThroughput(0, output/seconds, true)
		return
	}
	if requests > 0 && hasInput && hasOutput {
		r.metrics.Set(model.InputTokensMean, input/requests)
		r.metrics.Set(model.OutputTokensMean, output/requests)
	}
	if seconds > 0 && hasInput && hasOutput && !math.IsInf((input+output)/seconds, 0) {
		r.serverThroughput((input+output)/seconds, output/seconds, true)
	}
}

// reportedThroughput prefers the throughputs that a client reports to those that follow from its counts.
func (r *row) reportedThroughput(totalRate, outputRate record.Field) {
	total, hasTotal := r.number(totalRate)
	output, hasOutput := r.number(outputRate)
	if !hasTotal || r.inputUncounted {
		total = r.server.total
	}
	if !hasOutput {
		output = r.server.output
	}
	r.serverThroughput(total, output, hasTotal || hasOutput || r.zeroThroughput)
}

// inferConcurrency gives the load of a client that had neither a concurrency nor a rate.
func (r *row) inferConcurrency(requests float64) {
	if !r.values[fieldRequestRate].present() && !r.reader.given[fieldRequestRate].present() && 1 <= requests && requests <= math.MaxInt32 {
		r.set(fieldConcurrency, countValue(int(requests)), inferred)
	}
}

// capConcurrency corrects a cap on concurrency that is above the number of requests, and so was never reached. The load is
// then the rate, or else all the requests at once.
func (r *row) capConcurrency(requests float64) {
	switch limit := &r.values[fieldConcurrency]; {
	case requests < 1 || limit.number <= requests:
	case r.values[fieldRequestRate].present():
		*limit = value{}
	default:
		limit.number = math.Floor(requests)
	}
}

// requestsSent counts the requests that have been measured as successful or failed.
func (r *row) requestsSent() float64 {
	successful, _ := r.metrics.Get(model.RequestsSuccessful)
	errored, _ := r.metrics.Get(model.RequestsFailed)
	return successful + errored
}
