package plan

import (
	"cmp"
	"maps"
	"slices"

	"paretoboard/internal/model"
)

const (
	maxDegree      = 100_000
	maxConcurrency = 10_000_000
)

// serving is what a recipe says of all its entries.
type serving struct {
	recipe string
	// disagg is the recipe's flag. Where it isn't stated, an entry with both pools is disaggregated.
	disagg, stated bool
}

// poolKeys are the counts of a pool under their keys in a plan, in the order in which a line has them.
var poolKeys = []struct {
	key   string
	count func(*model.Pool) *int
}{
	{"tp", func(p *model.Pool) *int { return &p.TP }},
	{"pp", func(p *model.Pool) *int { return &p.PP }},
	{"ep", func(p *model.Pool) *int { return &p.EP }},
	{"dp", func(p *model.Pool) *int { return &p.DP }},
	{"dcp-size", func(p *model.Pool) *int { return &p.DCP }},
	{"pcp-size", func(p *model.Pool) *int { return &p.PCP }},
	{"gpus", func(p *model.Pool) *int { return &p.GPUs }},
}

func (p *parser) entry(m *mapping, serving serving) Entry {
	problems := p.problems.Total
	entry := Entry{
		Spec:          cmp.Or(p.name(m.take("spec-decoding")), model.NoSpec),
		KVOffload:     p.offload(m),
		Concurrencies: p.concurrencies(m),
	}
	blocks := Settings{}
	switch worker, prefill, decode := m.take("worker"), m.take("prefill"), m.take("decode"); {
	case worker.present() && (prefill.present() || decode.present()):
		p.fail(worker, "give either worker, or prefill and decode, but not both")
	case worker.present():
		entry.Layout, entry.WorkerBlock = replicas(p.block(worker, "worker", 1, blocks)), true
	case prefill.present() || decode.present():
		entry.Layout.Prefill = p.block(p.need(prefill, "the prefill pool"), "prefill", 1, blocks)
		if decode.present() || serving.disagg {
			entry.Layout.Decode = p.block(p.need(decode, "the decode pool"), "decode", 0, blocks)
		}
		if entry.Layout.Decode.Workers == 0 {
			entry.Layout = replicas(entry.Layout.Prefill)
		} else if serving.stated && !serving.disagg {
			p.fail(decode, "the entry has decode workers, but its recipe says disagg: false: set disagg, or num-worker: 0")
		}
	default:
		entry.Layout.Pool = p.pool(m)
	}
	// A result repeats its recipe's flag, even where its own layout has no decode pool.
	entry.Disagg = serving.disagg || entry.Layout.HasPools()
	if _, problem := entry.Layout.Resolve(entry.Layout.HasPools()); problem != nil && p.problems.Total == problems {
		p.warn(m.value, "gpus_unknown", serving.recipe,
			"the GPU count doesn't follow from this layout, so its results must state it: or add gpus to the layout, or to each pool")
	}

	if maps.Copy(blocks, p.entrySettings(m)); len(blocks) > 0 {
		entry.Settings = blocks
	}
	return entry
}

// replicas is the layout of an aggregated multi-node entry, each of whose workers does both prefill and decode.
func replicas(pool model.Pool) model.Layout {
	pool.DP, pool.Workers = pool.DP*pool.Workers, 0
	return model.Layout{Pool: pool}
}

func (p *parser) pool(m *mapping) model.Pool {
	pool := model.Pool{DPAttention: p.flag(m.take("dp-attn"))}
	for _, field := range poolKeys {
		v := m.take(field.key)
		if field.key == "tp" {
			p.need(v, "the tensor parallelism, which is 1 for a single GPU")
		}
		*field.count(&pool) = p.number(v, 1, maxDegree)
		if field.key != "gpus" {
			*field.count(&pool) = max(*field.count(&pool), 1)
		}
	}
	return pool
}

// block reads a worker, prefill or decode block, and adds its settings to blocks under its role.
func (p *parser) block(v value, role string, leastWorkers int, blocks Settings) model.Pool {
	if !v.present() {
		return model.Pool{}
	}
	m, ok := p.mapping(v)
	if !ok {
		return model.Pool{}
	}
	pool := p.pool(m)
	workers := m.take("num-worker")
	if role == "worker" && !workers.present() {
		pool.Workers = 1
	} else {
		pool.Workers = p.number(p.need(workers, "the number of "+role+" workers"), leastWorkers, maxDegree)
	}
	if each := m.take("gpus-per-worker"); each.present() {
		gpus := p.number(each, 1, maxDegree) * pool.Workers
		if pool.GPUs > 0 && gpus > 0 && gpus != pool.GPUs {
			p.fail(each, "makes %d GPUs in all, but gpus is %d: keep one of them", gpus, pool.GPUs)
		}
		pool.GPUs = gpus
	}
	if settings := p.entrySettings(m); settings != nil {
		blocks[role] = map[string]any(settings)
	}
	return pool
}

// knownSettings are the keys of InferenceX's entries and blocks that say how to launch a job, and not which point it measures.
var knownSettings = []string{"additional-settings", "router", "kv-p2p-transfer", "num-nodes", "hardware", "power", "srt-recipe", "eval-srt-recipe"}

// entrySettings returns the other keys of an entry or a pool. It warns of them, since a misspelt key of a layout
// would otherwise plan the wrong points in silence.
func (p *parser) entrySettings(m *mapping) Settings {
	for _, f := range m.rest {
		if !slices.Contains(knownSettings, f.key) {
			p.warn(f.value, "unknown_key", f.key, "this key is no part of a point, so jobs get it under settings: check its spelling")
		}
	}
	return p.settings(m)
}

func (p *parser) concurrencies(m *mapping) []int {
	list, start, end := m.take("conc-list"), m.take("conc-start"), m.take("conc-end")
	var concurrencies []int
	switch {
	case list.present() && (start.present() || end.present()):
		p.fail(list, "give either conc-list, or conc-start and conc-end, but not both")
	case list.present():
		for _, item := range p.items(list) {
			concurrencies = append(concurrencies, p.number(p.need(item, "a concurrency"), 1, maxConcurrency))
		}
		if len(concurrencies) == 0 {
			p.fail(list, "is empty: give a concurrency, or remove the entry")
		}
	case !start.present() && !end.present():
		p.need(list, "conc-list, or conc-start and conc-end")
	default:
		first := p.number(p.need(start, "the lowest concurrency"), 1, maxConcurrency)
		last := p.number(p.need(end, "the highest concurrency"), 1, maxConcurrency)
		if last > 0 && first > last {
			p.fail(end, "%d is below conc-start, which is %d: swap them", last, first)
		}
		concurrencies = Doublings(max(first, 1), last)
	}
	if p.points += len(concurrencies); p.points > MaxPoints {
		p.fail(m.value, "here the plan passes the limit of %d points: split it into several", MaxPoints)
	}
	return slices.Clip(concurrencies)
}

// Doublings doubles from first, and always ends with last.
func Doublings(first, last int) []int {
	var steps []int
	for n := first; n < last; n *= 2 {
		steps = append(steps, n)
	}
	return append(steps, last)
}
