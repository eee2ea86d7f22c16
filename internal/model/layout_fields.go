package model

import "slices"

// LayoutField is a field of a layout under its flat name, as uploads, parameters and exports spell it.
type LayoutField struct {
	Name string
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
		{Name: "gpus", Count: func(l *Layout) *int { return &pool(l).GPUs }},
		{Name: "tp", Count: func(l *Layout) *int { return &pool(l).TP }},
		{Name: "pp", Count: func(l *Layout) *int { return &pool(l).PP }},
		{Name: "ep", Count: func(l *Layout) *int { return &pool(l).EP }},
		{Name: "dp", Count: func(l *Layout) *int { return &pool(l).DP }},
		{Name: "dp_attention", Flag: func(l *Layout) *bool { return &pool(l).DPAttention }},
		{Name: "dcp", Count: func(l *Layout) *int { return &pool(l).DCP }},
		{Name: "pcp", Count: func(l *Layout) *int { return &pool(l).PCP }},
	}
	if prefix != "" {
		fields = append(fields, LayoutField{Name: "workers", Count: func(l *Layout) *int { return &pool(l).Workers }})
	}
	for i := range fields {
		fields[i].Name, fields[i].Pool = prefix+fields[i].Name, pool
	}
	return fields
}
