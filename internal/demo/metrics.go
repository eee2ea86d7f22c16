package demo

import (
	"math"
	"math/rand/v2"

	"paretoboard/internal/model"
)

const (
	// jitter is the standard deviation of a rerun's latencies, as a part of them.
	jitter = 0.012
	// requestsPerClient is how many requests a benchmark sends for each one that it keeps in flight.
	requestsPerClient = 10
)

// normalQuantiles holds the percentiles that a benchmark reports, in standard deviations above a normal median.
var normalQuantiles = []struct {
	stat model.Stat
	z    float64
}{{model.Median, 0}, {model.P90, 1.2816}, {model.P99, 2.3263}, {model.P999, 3.0902}}

// logNormal is a distribution of latencies, by its mean and the standard deviation of its logarithm.
type logNormal struct{ mean, sigma float64 }

// setLatencies sets the distribution of a sum of latencies that are all slow for the same requests.
func setLatencies(metrics *model.Metrics, family map[model.Stat]*model.Metric, parts ...logNormal) {
	var mean, std float64
	for _, part := range parts {
		mean += part.mean
		std += part.mean * math.Sqrt(math.Expm1(part.sigma*part.sigma))
	}
	metrics.Set(family[model.Mean], mean)
	metrics.Set(family[model.Std], std)
	for _, quantile := range normalQuantiles {
		var value float64
		for _, part := range parts {
			value += part.mean * math.Exp(quantile.z*part.sigma-part.sigma*part.sigma/2)
		}
		metrics.Set(family[quantile.stat], value)
	}
}

// benchmark gives the metrics that a client would report for a point.
func (s server) benchmark(point model.Point, random *rand.Rand) model.Metrics {
	concurrency, load := float64(point.Concurrency), math.Log2(float64(point.Concurrency)+1)
	steady := s.serve(point.Layout, concurrency)
	ttft := logNormal{steady.ttft * math.Exp(3*jitter*random.NormFloat64()), 0.25 + 0.04*load}
	tpot := logNormal{steady.tpot * math.Exp(jitter*random.NormFloat64()), 0.02 + 0.008*load}
	if s.workload.shared > 0 {
		// Prompts of all lengths, some cached and some not, make for long tails.
		ttft.sigma, tpot.sigma = ttft.sigma+0.4, tpot.sigma+0.15
	}
	decode := logNormal{tpot.mean * (s.workload.output - 1), tpot.sigma}

	var m model.Metrics
	setLatencies(&m, model.TTFT, ttft)
	setLatencies(&m, model.TPOT, tpot)
	setLatencies(&m, model.ITL, logNormal{tpot.mean * s.tokensPerStep(), 0.15 + 0.05*load})
	setLatencies(&m, model.E2E, ttft, decode)

	rate := concurrency / (ttft.mean + decode.mean) // requests a second
	gpus := float64(point.Layout.GPUs)
	m.Set(model.InputThroughput, rate*s.workload.input/gpus)
	m.Set(model.OutputThroughput, rate*s.workload.output/gpus)
	m.Set(model.InputTokensMean, s.workload.input)
	m.Set(model.OutputTokensMean, s.workload.output)
	m.Set(model.RequestsSuccessful, requestsPerClient*concurrency)
	m.Set(model.Duration, requestsPerClient*concurrency/rate)
	return m
}

// crashed gives the metrics of a point whose server answered no request.
func crashed(point model.Point) model.Metrics {
	var m model.Metrics
	m.Set(model.RequestsSuccessful, 0)
	m.Set(model.RequestsFailed, requestsPerClient*float64(point.Concurrency))
	return m
}
