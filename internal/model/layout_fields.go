package model

import (
	"slices"
	"strings"
)

// LayoutField is a field of a layout under its flat name, as uploads, parameters and exports spell it.
type LayoutField struct {
	Name string
	// Help says what the value means.
	Help string
	// Exactly one of Count and Flag is set. It points to the field in a layout.
	Count func(*Layout) *int
	Flag  func(*Layout) *bool
	// Pool points to the pool that holds the field.
	Pool func(*Layout) *Pool
}

// LayoutFields lists every field of a layout: "gpus", "tp" and the rest, then the same for "prefill_" and "decode_".
var LayoutFields = slices.Concat(
	poolFields("", func(l *Layout) *Pool { return &l.Pool }),
	poolFields("prefill_", func(l *Layout) *Pool { return &l.Prefill }),
	poolFields("decode_", func(l *Layout) *Pool { return &l.Decode }),
)

func poolFields(prefix string, pool func(*Layout) *Pool) []LayoutField {
	fields := []LayoutField{
		{Name: "gpus", Help: "Number of GPUs", Count: func(l *Layout) *int { return &pool(l).GPUs }},
		{Name: "tp", Help: "Tensor parallelism", Count: func(l *Layout) *int { return &pool(l).TP }},
		{Name: "pp", Help: "Pipeline parallelism", Count: func(l *Layout) *int { return &pool(l).PP }},
		{Name: "ep", Help: "Expert parallelism", Count: func(l *Layout) *int { return &pool(l).EP }},
		{Name: "dp", Help: "Number of replicas", Count: func(l *Layout) *int { return &pool(l).DP }},
		{Name: "dp_attention", Help: "Whether attention is data-parallel", Flag: func(l *Layout) *bool { return &pool(l).DPAttention }},
		{Name: "dcp", Help: "Decode context parallelism", Count: func(l *Layout) *int { return &pool(l).DCP }},
		{Name: "pcp", Help: "Prefill context parallelism", Count: func(l *Layout) *int { return &pool(l).PCP }},
	}
	where := ""
	if prefix != "" {
		where = " in the " + strings.TrimSuffix(prefix, "_") + " pool"
		fields = append(fields, LayoutField{Name: "workers", Help: "Number of servers", Count: func(l *Layout) *int { return &pool(l).Workers }})
	}
	for i := range fields {
		fields[i].Name, fields[i].Help, fields[i].Pool = prefix+fields[i].Name, fields[i].Help+where+".", pool
	}
	return fields
}
