package demo

import (
	"math"

	"paretoboard/internal/model"
)

const (
	// usableMemory is the part of a GPU's memory that weights and the KV cache may fill.
	usableMemory = 0.9
	// layerLatency is what a layer costs whatever the batch, and hopLatency what each doubling of its GPUs adds, in seconds.
	layerLatency = 42 * micro
	hopLatency   = 5 * micro
	// tokenLatency is what the host spends on scheduling and sampling one token of a batch, in seconds.
	tokenLatency = 45 * micro
	// Speculative decoding runs draftTokens through the model at each step, and keeps acceptedTokens on average.
	draftTokens    = 3
	acceptedTokens = 2.1
	// kvTransferRate is how fast a prompt's cache moves from a prefill to a decode worker, in bytes/s.
	kvTransferRate = 20 * giga
)

// server is a model on a kind of GPU, under a workload.
type server struct {
	llm        llm
	gpu        gpu
	precision  precision
	workload   workload
	efficiency efficiency
	// speculative is true with speculative decoding, and offload where evicted prompts are kept in host memory.
	speculative, offload bool
}

// latency is what the mean request sees, in seconds. Under a fixed concurrency, throughput follows by Little's law.
type latency struct{ ttft, tpot float64 }

// serve gives the steady state of a resolved layout with a number of requests always in flight.
func (s server) serve(layout model.Layout, concurrency float64) latency {
	if layout.HasPools() {
		return s.serveDisaggregated(layout, concurrency)
	}
	pool := layout.Pool
	capacity := s.capacity(pool)
	batch := min(concurrency, capacity)
	prefill, step := s.prefill(pool, s.uncached(capacity, concurrency)), s.step(pool, batch)
	// While a request decodes, each of the others stalls it once for a prefill.
	tpot := step/s.tokensPerStep() + (batch-1)*prefill/s.workload.output
	ttft := step + prefill*(1+0.3*math.Log2(batch))
	// Requests that don't fit in the KV cache wait for their turn.
	ttft += (concurrency/batch - 1) * (ttft + tpot*s.workload.output)
	return latency{ttft, tpot}
}

// serveDisaggregated is serve for separate prefill and decode workers. Requests are either in the queue for prefill or in a
// decode batch, so it looks for the batch at which the two add up to the concurrency.
func (s server) serveDisaggregated(layout model.Layout, concurrency float64) latency {
	prefillers, decoders := float64(layout.Prefill.Workers), float64(layout.Decode.Workers)
	prefill := s.prefill(layout.Prefill, s.workload.input)
	transfer := s.workload.input * s.llm.kvBytes / kvTransferRate

	var tpot, rate float64 // rate is in requests a second
	low, high := 0.0, min(s.capacity(layout.Decode), concurrency/decoders)
	for range 40 {
		batch := (low + high) / 2
		tpot = s.step(layout.Decode, max(batch, 1)) / s.tokensPerStep()
		rate = decoders * batch / (tpot * s.workload.output)
		busy := rate * prefill / prefillers
		if busy >= 1 || decoders*batch+rate*(transfer+prefill/(1-busy)) > concurrency {
			high = batch
		} else {
			low = batch
		}
	}
	return latency{ttft: concurrency/rate - tpot*s.workload.output, tpot: tpot}
}

// capacity is the number of requests whose KV cache fits on one worker beside the weights.
func (s server) capacity(pool model.Pool) float64 {
	free := float64(pool.TP)*s.gpu.memory*usableMemory - s.llm.total*s.precision.bytes
	return free / (s.kvBytes(pool) * (s.workload.input + s.workload.output))
}

// kvBytes is the cache of one token, with its copies. DP attention needs none.
func (s server) kvBytes(pool model.Pool) float64 {
	if pool.DPAttention {
		return s.llm.kvBytes
	}
	return s.llm.kvBytes * max(1, float64(pool.TP)/s.llm.kvHeads)
}

// uncached is the number of a prompt's tokens that must be computed. Idle sessions hold cache too, so the shared part
// is evicted long before the running requests fill it.
func (s server) uncached(capacity, concurrency float64) float64 {
	const sessionsPerRequest = 5
	kept := min(1, capacity/(sessionsPerRequest*concurrency))
	if s.offload {
		kept = 0.97 + 0.03*kept
	}
	return s.workload.input * (1 - s.workload.shared*kept)
}

// prefill is the time that one worker takes over a prompt's tokens, which is bound by arithmetic.
func (s server) prefill(pool model.Pool, tokens float64) float64 {
	attention := tokens * s.workload.input * s.llm.hidden * s.llm.layers
	return s.arithmetic(pool, 2*s.llm.active*tokens+attention) + s.exchange(pool, tokens)
}

// step is the time of one decode step of a batch on one worker, which is bound by memory until the batch is large.
func (s server) step(pool model.Pool, batch float64) float64 {
	tokens := batch
	if s.speculative {
		tokens *= draftTokens
	}
	// A larger batch wakes more of the experts, until every weight is read.
	weights := s.llm.total * (1 - math.Pow(1-s.llm.active/s.llm.total, math.Pow(tokens, 0.8))) * s.precision.bytes
	cache := batch * (s.workload.input + s.workload.output/2) * s.kvBytes(pool)
	memory := (weights + cache) / (float64(pool.TP) * s.gpu.bandwidth * s.efficiency.memory)

	launches := s.llm.layers * (layerLatency + hopLatency*math.Log2(float64(pool.TP))) * math.Sqrt(s.tokensPerStep()) / s.efficiency.dispatch
	host := tokens * tokenLatency
	if pool.DPAttention {
		// Ranks wait for each other at every layer, but each schedules only its own requests.
		launches, host = 1.8*launches, host/float64(pool.TP)
	}
	return launches + host + memory + s.arithmetic(pool, 2*s.llm.active*tokens) + s.exchange(pool, tokens)
}

func (s server) arithmetic(pool model.Pool, flop float64) float64 {
	return flop / (float64(pool.TP) * s.gpu.fp8 * s.precision.speed * s.efficiency.compute)
}

// exchange is the time that a worker's GPUs spend sending each other the activations of some tokens.
func (s server) exchange(pool model.Pool, tokens float64) float64 {
	gpus := float64(pool.TP)
	bytes := 8 * tokens * s.llm.hidden * s.llm.layers * (gpus - 1) / gpus
	switch {
	case pool.DPAttention:
		bytes *= 3 / gpus // Each rank sends only its own tokens.
	case pool.EP > 1:
		bytes *= 0.7
	}
	return bytes / s.gpu.link
}

func (s server) tokensPerStep() float64 {
	if s.speculative {
		return acceptedTokens
	}
	return 1
}
