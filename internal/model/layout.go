package model

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Pool is a group of GPUs that serve one role with one kind of parallelism. Zero means unknown.
type Pool struct {
	TP          int  `json:"tp,omitzero"`
	PP          int  `json:"pp,omitzero"`
	EP          int  `json:"ep,omitzero"`
	DP          int  `json:"dp,omitzero"`
	DCP         int  `json:"dcp,omitzero"`
	PCP         int  `json:"pcp,omitzero"`
	DPAttention bool `json:"dp_attention,omitzero"`
	// Workers counts the servers of a prefill or decode pool.
	Workers int `json:"workers,omitzero"`
	GPUs    int `json:"gpus,omitzero"`
}

// Layout is how a model sits on GPUs. Its GPUs are always the whole count. An aggregated layout has the other fields
// of the embedded pool; a disaggregated one has Prefill and Decode, where they are known.
type Layout struct {
	Pool
	Prefill Pool `json:"prefill,omitzero"`
	Decode  Pool `json:"decode,omitzero"`
}

// HasPools reports whether anything is known of a prefill or decode pool.
func (l Layout) HasPools() bool { return l.Prefill != Pool{} || l.Decode != Pool{} }

// Resolve returns the layout with its defaults and GPU counts filled in, so that two spellings of one layout are equal.
// A stated count wins. Where there is none and it doesn't follow from the parallelism, the problem asks for it.
func (l Layout) Resolve(disagg bool) (Layout, *Problem) {
	l.Pool, l.Prefill, l.Decode = l.withDefaults(0), l.Prefill.withDefaults(1), l.Decode.withDefaults(1)
	switch {
	case disagg:
		return l.resolvePools()
	case l.HasPools():
		return l, &Problem{Field: "disagg", Message: "prefill and decode pools are given, but disagg is false: set disagg, or give one layout"}
	case l.GPUs == 0:
		gpus, why := l.impliedGPUs()
		if gpus == 0 {
			return l, &Problem{Field: "gpus", Message: "the GPU count is missing, and " + why + ": give gpus"}
		}
		l.GPUs = gpus
	}
	return l, nil
}

func (l Layout) resolvePools() (Layout, *Problem) {
	prefill, decode := l.Prefill.GPUs, l.Decode.GPUs
	if prefill > 0 && decode > 0 && l.GPUs > 0 && prefill+decode != l.GPUs {
		return l, &Problem{Field: "gpus", Message: fmt.Sprintf(
			"gpus is %d, but prefill_gpus and decode_gpus add up to %d: correct one of them", l.GPUs, prefill+decode)}
	}
	if prefill == 0 {
		prefill, _ = l.Prefill.impliedGPUs()
	}
	if decode == 0 {
		decode, _ = l.Decode.impliedGPUs()
	}
	if prefill > 0 && decode > 0 && (l.GPUs == 0 || l.GPUs == prefill+decode) {
		l.GPUs, l.Prefill.GPUs, l.Decode.GPUs = prefill+decode, prefill, decode
	}
	if l.GPUs == 0 {
		return l, &Problem{Field: "gpus", Message: "the GPU count of this disaggregated layout is missing, and doesn't " +
			"follow from its pools: give prefill_gpus and decode_gpus, or gpus"}
	}
	if l.HasPools() {
		l.Pool = Pool{GPUs: l.GPUs}
	}
	return l, nil
}

// withDefaults sets unstated degrees to 1, or all of them to unknown where the pool states none that says anything.
func (p Pool) withDefaults(workers int) Pool {
	if workers == 0 {
		p.Workers = 0
	}
	if p.TP == 0 && max(p.PP, p.EP, p.DP, p.DCP, p.PCP) <= 1 && !p.DPAttention {
		return Pool{Workers: p.Workers, GPUs: p.GPUs}
	}
	for _, degree := range []*int{&p.PP, &p.EP, &p.DP, &p.DCP, &p.PCP} {
		*degree = cmp.Or(*degree, 1)
	}
	p.Workers = cmp.Or(p.Workers, workers)
	return p
}

// product is the GPUs that the pool's parallelism spans. Expert parallelism and DCP reuse those GPUs and add none.
func (p Pool) product() int { return p.TP * p.PP * p.PCP * p.DP * max(p.Workers, 1) }

// impliedGPUs is the pool's product, or 0 and the reason why that can't be its GPU count.
func (p Pool) impliedGPUs() (gpus int, why string) {
	switch {
	case p.TP == 0:
		return 0, "so is tp"
	case p.EP > p.TP*p.PP*p.PCP*p.DP:
		return 0, fmt.Sprintf("EP%d needs more GPUs than TP × PP × PCP × DP gives", p.EP)
	case p.DPAttention && p.TP == 1:
		return 0, "DP attention at TP1 doesn't tell it"
	default:
		return p.product(), ""
	}
}

// NeededGPUs is the least number of GPUs on which a resolved layout can run, or 0 where that is unknown.
func (l Layout) NeededGPUs() int {
	needed := func(p Pool) int { return max(p.product(), p.EP*max(p.Workers, 1)) }
	return needed(l.Pool) + needed(l.Prefill) + needed(l.Decode)
}

// String writes a resolved layout as people do: "TP4 EP4", or "1P×TP4 + 2D×TP8 EP8 DPA" for one prefill and two decode
// workers. A GPU count is added wherever the parallelism doesn't tell it.
func (l Layout) String() string {
	switch {
	case !l.HasPools():
		return l.describe()
	case l.Prefill.TP == 0 && l.Decode.TP == 0 && l.Prefill.GPUs > 0 && l.Decode.GPUs > 0:
		return fmt.Sprintf("%d prefill + %d decode GPUs", l.Prefill.GPUs, l.Decode.GPUs)
	}
	worker := func(p Pool, role string) string {
		return strings.TrimSuffix(strconv.Itoa(max(p.Workers, 1))+role+"×"+p.describe(), "×")
	}
	text := worker(l.Prefill, "P") + " + " + worker(l.Decode, "D")
	if l.GPUs > 0 && l.Prefill.GPUs+l.Decode.GPUs != l.GPUs {
		text += " on " + countGPUs(l.GPUs)
	}
	return text
}

func (p Pool) describe() string {
	var words []string
	if p.TP > 0 {
		words = append(words, "TP"+strconv.Itoa(p.TP))
	}
	for _, degree := range []struct {
		name  string
		value int
	}{{"PP", p.PP}, {"EP", p.EP}, {"DP", p.DP}, {"DCP", p.DCP}, {"PCP", p.PCP}} {
		if degree.value > 1 {
			words = append(words, degree.name+strconv.Itoa(degree.value))
		}
	}
	if p.DPAttention {
		words = append(words, "DPA")
	}
	switch {
	case p.GPUs == 0 || p.GPUs == p.product():
	case len(words) == 0:
		words = append(words, countGPUs(p.GPUs))
	default:
		words = append(words, "("+countGPUs(p.GPUs)+")")
	}
	return strings.Join(words, " ")
}

func countGPUs(n int) string {
	if n == 1 {
		return "1 GPU"
	}
	return strconv.Itoa(n) + " GPUs"
}

// Compare orders layouts by GPU count, then by their parallelism.
func (l Layout) Compare(other Layout) int {
	if order := l.compare(other.Pool); order != 0 {
		return order
	}
	return cmp.Or(l.Prefill.compare(other.Prefill), l.Decode.compare(other.Decode))
}

func (p Pool) compare(other Pool) int {
	return cmp.Or(
		cmp.Compare(p.GPUs, other.GPUs),
		cmp.Compare(p.Workers, other.Workers),
		cmp.Compare(p.TP, other.TP),
		cmp.Compare(p.PP, other.PP),
		cmp.Compare(p.EP, other.EP),
		cmp.Compare(p.DP, other.DP),
		cmp.Compare(p.DCP, other.DCP),
		cmp.Compare(p.PCP, other.PCP),
		compareBool(p.DPAttention, other.DPAttention),
	)
}
