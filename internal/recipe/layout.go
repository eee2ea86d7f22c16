package recipe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/model"
)

// layoutFlag is a flag that sets a part of a layout.
type layoutFlag struct {
	// names are its spellings with hyphens, as [Flags] gives them. The first is the one to write, in the framework's own way.
	names []string
	// degree is its value. It is left out at 1, and a switch is written where it is 2.
	degree   int
	isSwitch bool
}

func degree(n int, names ...string) layoutFlag { return layoutFlag{names: names, degree: n} }

func toggle(on bool, names ...string) layoutFlag {
	if on {
		return layoutFlag{names, 2, true}
	}
	return layoutFlag{}
}

// layoutFlags gives for each framework the flags of an aggregated layout, and says what flags can't set.
var layoutFlags = map[string]func(model.Pool) (flags []layoutFlag, missing []string){
	"vllm": vllmFlags, "sglang": sglangFlags, "trt": trtFlags,
}

// In vLLM experts are spread over all TP × DP ranks or not at all, and DP attention is data parallelism beside them.
func vllmFlags(p model.Pool) (flags []layoutFlag, missing []string) {
	tp, dp, copies := p.TP, p.DP, 1
	switch {
	case p.DPAttention && p.EP > p.TP*p.DP: // the layout's TP is that of each DP rank
		dp, copies = p.EP/p.TP, p.DP
	case p.DPAttention && p.TP > 1:
		tp, dp, copies = 1, p.TP, p.DP
	case p.DPAttention && p.DP == 1:
		dp = p.GPUs / (p.PP * p.PCP)
	case p.EP > 1 && p.EP <= p.TP:
		dp, copies = 1, p.DP
	}
	if p.EP > 1 && p.EP != tp*dp*p.PCP {
		missing = append(missing, fmt.Sprintf("EP%d, as vLLM spreads experts over all %d ranks", p.EP, tp*dp*p.PCP))
	}
	return []layoutFlag{
		degree(tp, "--tensor-parallel-size", "-tp"), degree(p.PP, "--pipeline-parallel-size", "-pp"), degree(dp, "--data-parallel-size", "-dp"),
		toggle(p.EP > 1, "--enable-expert-parallel", "-ep", "--no-enable-expert-parallel"),
		degree(p.DCP, "--decode-context-parallel-size", "-dcp"), degree(p.PCP, "--prefill-context-parallel-size", "-pcp"),
	}, append(missing, copiesOf(copies)...)
}

// In SGLang, --dp-size counts replicas, or with DP attention the parts of the TP group.
func sglangFlags(p model.Pool) (flags []layoutFlag, missing []string) {
	tp, dp := p.TP, p.DP
	if p.DPAttention {
		tp = max(p.TP, p.EP)
		dp, missing = tp, copiesOf(p.DP)
		if p.EP > p.TP {
			dp = p.EP / p.TP
		}
	}
	return []layoutFlag{
		degree(tp, "--tp-size", "--tp", "--tensor-parallel-size"), degree(p.PP, "--pp-size", "--pp", "--pipeline-parallel-size"),
		degree(p.EP, "--ep-size", "--ep", "--expert-parallel-size", "--enable-ep-moe"), degree(dp, "--dp-size", "--dp", "--data-parallel-size"),
		toggle(p.DPAttention, "--enable-dp-attention"),
	}, append(missing, contextParallelism(p)...)
}

func trtFlags(p model.Pool) (flags []layoutFlag, missing []string) {
	if p.DPAttention {
		missing = append(missing, "DP attention, which takes enable_attention_dp: true in the YAML file of --extra_llm_api_options")
	}
	return []layoutFlag{
		degree(p.TP, "--tp_size", "--tensor-parallel-size"), degree(p.PP, "--pp_size", "--pipeline-parallel-size"),
		degree(p.EP, "--ep_size", "--moe-expert-parallel-size"),
	}, slices.Concat(missing, copiesOf(p.DP), contextParallelism(p))
}

func copiesOf(replicas int) []string {
	if replicas > 1 {
		return []string{fmt.Sprintf("the %d replicas, each of which runs this command behind a router", replicas)}
	}
	return nil
}

func contextParallelism(p model.Pool) []string {
	if p.DCP > 1 || p.PCP > 1 {
		return []string{"context parallelism"}
	}
	return nil
}

// usualNode is the most GPUs in the usual server.
const usualNode = 8

// completeLayout returns the words that a recipe's flags lack to set a result's layout, and says what is missing even then.
func completeLayout(r *model.Result) (words, missing []string) {
	layout, flagsOf := r.Layout, layoutFlags[r.Series.Framework]
	switch {
	case r.Series.Disagg:
		return nil, []string{"the separate prefill and decode servers of " + layout.String() + ", the transfer of the KV cache between them, and their router"}
	case layout.GPUs == 1:
		return nil, nil
	case flagsOf == nil:
		return nil, []string{"the flags of " + layout.String() + ", unless they are among those on record: this framework's aren't known"}
	case layout.TP == 0:
		return nil, []string{"the parallelism, unless it is among the flags on record: only the count of " + layout.String() + " was uploaded"}
	}
	flags, missing := flagsOf(layout.Pool)
	recorded := Flags(r.Recipe)
	has := func(flag layoutFlag) bool {
		return slices.ContainsFunc(recorded, func(s Setting) bool {
			return slices.ContainsFunc(flag.names, func(name string) bool { return strings.ReplaceAll(name, "_", "-") == s.Name })
		})
	}
	// With DP attention there is more than one way to split the GPUs, and a recipe that names any part has chosen its own.
	ownSplit := layout.DPAttention && r.Series.Framework == "vllm" && (has(flags[0]) || has(flags[2]))
	for _, flag := range flags {
		switch {
		case flag.degree <= 1 || has(flag) || ownSplit && !flag.isSwitch:
		case flag.isSwitch:
			words = append(words, flag.names[0])
		default:
			words = append(words, flag.names[0], strconv.Itoa(flag.degree))
		}
	}
	if layout.GPUs/max(layout.DP, 1) > usualNode {
		missing = append(missing, "the flags that join several nodes, if its GPUs are on more than one")
	}
	return words, missing
}
