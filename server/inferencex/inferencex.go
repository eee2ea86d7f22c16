// Package inferencex puts data into the shapes of the public API of SemiAnalysis's InferenceX, so that scripts written
// for that keep working. No other part of the server knows these shapes.
//
// Where a shape has no room for something that a chart depends on, such as a variant, the row gains a field that only
// then appears. An upload reads those fields, so a reply gives another server the same charts.
package inferencex

import (
	"cmp"
	"strconv"
	"strings"

	"paretoboard/internal/model"
)

// Names is a series without its workload.
type Names struct {
	Hardware   string `json:"hardware"`
	Framework  string `json:"framework"`
	Model      string `json:"model"`
	Precision  string `json:"precision"`
	SpecMethod string `json:"spec_method"`
	Disagg     bool   `json:"disagg"`
	Variant    string `json:"variant,omitzero"`
	Synthetic  bool   `json:"synthetic,omitzero"`
}

// Shapes makes the rows of one server.
type Shapes struct {
	// Synthetic marks every row as made up.
	Synthetic bool
}

func (sh Shapes) names(s model.Series) Names {
	return Names{s.Hardware, s.Framework, s.Model, s.Precision, s.Spec, s.Disagg, s.Variant, sh.Synthetic}
}

// The types of benchmark.
const (
	SingleTurn    = "single_turn"
	AgenticTraces = "agentic_traces"
)

// Workload is two lengths, which are null for a workload that has none.
type Workload struct {
	ISL           *int   `json:"isl"`
	OSL           *int   `json:"osl"`
	BenchmarkType string `json:"benchmark_type"`
	Name          string `json:"workload,omitzero"`
}

func workloadOf(name string) Workload {
	if isl, osl, fixed := model.Lengths(name); fixed {
		return Workload{ISL: &isl, OSL: &osl, BenchmarkType: SingleTurn}
	}
	if name == model.Agentic {
		return Workload{BenchmarkType: AgenticTraces}
	}
	return Workload{BenchmarkType: SingleTurn, Name: name}
}

// Layout has both pools even where they are the same GPUs. Zero means unknown.
type Layout struct {
	IsMultinode bool `json:"is_multinode"`

	PrefillTP          int  `json:"prefill_tp"`
	PrefillEP          int  `json:"prefill_ep"`
	PrefillDPAttention bool `json:"prefill_dp_attention"`
	PrefillWorkers     int  `json:"prefill_num_workers"`
	DecodeTP           int  `json:"decode_tp"`
	DecodeEP           int  `json:"decode_ep"`
	DecodeDPAttention  bool `json:"decode_dp_attention"`
	DecodeWorkers      int  `json:"decode_num_workers"`
	PrefillGPUs        int  `json:"num_prefill_gpu"`
	DecodeGPUs         int  `json:"num_decode_gpu"`

	PrefillPP  int `json:"prefill_pp,omitzero"`
	PrefillDCP int `json:"prefill_dcp_size,omitzero"`
	PrefillPCP int `json:"prefill_pcp_size,omitzero"`
	DecodePP   int `json:"decode_pp,omitzero"`
	DecodeDCP  int `json:"decode_dcp_size,omitzero"`
	DecodePCP  int `json:"decode_pcp_size,omitzero"`
	PrefillDP  int `json:"prefill_dp,omitzero"`
	DecodeDP   int `json:"decode_dp,omitzero"`
	// GPUs is the whole count, where that doesn't follow from the rest.
	GPUs int `json:"num_gpus,omitzero"`
}

func layoutOf(l model.Layout, disagg bool) Layout {
	prefill, decode := l.Pool, l.Pool
	switch {
	case l.HasPools():
		prefill, decode = l.Prefill, l.Decode
		prefill.Workers, decode.Workers = cmp.Or(prefill.Workers, 1), cmp.Or(decode.Workers, 1)
	case disagg: // As in 2025: no workers, and tp is the whole count.
		prefill = model.Pool{TP: l.GPUs, EP: 1, GPUs: l.GPUs}
		decode = prefill
	}
	shape := Layout{
		IsMultinode: l.HasPools(),
		PrefillTP:   prefill.TP, PrefillEP: prefill.EP, PrefillDPAttention: prefill.DPAttention, PrefillWorkers: prefill.Workers,
		DecodeTP: decode.TP, DecodeEP: decode.EP, DecodeDPAttention: decode.DPAttention, DecodeWorkers: decode.Workers,
		PrefillGPUs: prefill.GPUs, DecodeGPUs: decode.GPUs,
		PrefillPP: aboveOne(prefill.PP), PrefillDCP: aboveOne(prefill.DCP), PrefillPCP: aboveOne(prefill.PCP), PrefillDP: aboveOne(prefill.DP),
		DecodePP: aboveOne(decode.PP), DecodeDCP: aboveOne(decode.DCP), DecodePCP: aboveOne(decode.PCP), DecodeDP: aboveOne(decode.DP),
	}
	uncounted := l
	uncounted.GPUs = 0
	if implied, _ := uncounted.Resolve(disagg); implied.GPUs != l.GPUs && disagg == l.HasPools() {
		shape.GPUs = l.GPUs
	}
	return shape
}

func aboveOne(degree int) int {
	if degree > 1 {
		return degree
	}
	return 0
}

// Source is the run that a row comes from. InferenceX tells its id and attempt by the address alone.
type Source struct {
	URL     *string `json:"run_url"`
	Run     string  `json:"run,omitzero"`
	Attempt int     `json:"attempt,omitzero"`
}

func sourceOf(run *model.Run, attempt int) Source {
	source := Source{URL: model.OrNil(run.URL), Attempt: aboveOne(attempt)}
	if !isOnGitHub(run) {
		source.Run = run.ID
	}
	return source
}

// isOnGitHub reports whether a run's address is that of a GitHub Actions run with its id.
func isOnGitHub(run *model.Run) bool {
	_, err := strconv.ParseUint(run.ID, 10, 64)
	return err == nil && strings.HasSuffix(run.URL, "/actions/runs/"+run.ID)
}
