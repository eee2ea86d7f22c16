package model_test

import (
	"strings"
	"testing"

	"paretoboard/internal/model"
)

type pool = model.Pool

func TestResolveLayout(t *testing.T) {
	for _, c := range []struct {
		layout model.Layout
		disagg bool
		gpus   int
		text   string // the layout as people write it, or part of the problem where gpus is 0
	}{
		{model.Layout{Pool: pool{TP: 4, EP: 4}}, false, 4, "TP4 EP4"},
		{model.Layout{Pool: pool{TP: 2, PP: 2, DP: 2, PCP: 2, DCP: 2}}, false, 16, "TP2 PP2 DP2 DCP2 PCP2"},
		{model.Layout{Pool: pool{TP: 8, EP: 8, DPAttention: true}}, false, 8, "TP8 EP8 DPA"},
		{model.Layout{Pool: pool{TP: 4, GPUs: 8}}, false, 8, "TP4 (8 GPUs)"},
		{model.Layout{Pool: pool{GPUs: 1}}, false, 1, "1 GPU"},
		{model.Layout{Pool: pool{TP: 4, EP: 8}}, false, 0, "EP8 needs more GPUs"},
		{model.Layout{Pool: pool{TP: 1, DPAttention: true}}, false, 0, "DP attention at TP1"},
		{model.Layout{}, false, 0, "give gpus"},
		{model.Layout{Prefill: pool{TP: 4}, Decode: pool{TP: 8, EP: 8, Workers: 2}}, true, 20, "1P×TP4 + 2D×TP8 EP8"},
		{model.Layout{Prefill: pool{GPUs: 8}, Decode: pool{GPUs: 16}}, true, 24, "8 prefill + 16 decode GPUs"},
		{model.Layout{Prefill: pool{TP: 4}, Decode: pool{TP: 1, DPAttention: true, GPUs: 24}}, true, 28, "1P×TP4 + 1D×TP1 DPA (24 GPUs)"},
		{model.Layout{Pool: pool{GPUs: 40}, Prefill: pool{TP: 4}, Decode: pool{TP: 8}}, true, 40, "1P×TP4 + 1D×TP8 on 40 GPUs"},
		{model.Layout{Pool: pool{GPUs: 36}}, true, 36, "36 GPUs"},
		{model.Layout{Pool: pool{TP: 8}}, true, 0, "give prefill_gpus and decode_gpus"},
		{model.Layout{Pool: pool{GPUs: 8}, Prefill: pool{GPUs: 8}, Decode: pool{GPUs: 8}}, true, 0, "add up to 16"},
		{model.Layout{Prefill: pool{GPUs: 8}, Decode: pool{GPUs: 8}}, false, 0, "disagg is false"},
	} {
		got, problem := c.layout.Resolve(c.disagg)
		switch {
		case c.gpus == 0 && (problem == nil || !strings.Contains(problem.Message, c.text)):
			t.Errorf("%+v: problem %v, want one that says %q", c.layout, problem, c.text)
		case c.gpus > 0 && (problem != nil || got.GPUs != c.gpus || got.String() != c.text):
			t.Errorf("%+v: %q on %d GPUs (%v), want %q on %d", c.layout, got, got.GPUs, problem, c.text, c.gpus)
		}
		if again, _ := got.Resolve(c.disagg); problem == nil && again != got {
			t.Errorf("resolving %+v again gives %+v", got, again)
		}
	}
}

func TestSpellingsOfOneLayoutAreEqual(t *testing.T) {
	short, _ := model.Layout{Pool: pool{TP: 4}}.Resolve(false)
	long, _ := model.Layout{Pool: pool{TP: 4, PP: 1, EP: 1, DP: 1, GPUs: 4}}.Resolve(false)
	if short != long {
		t.Errorf("%+v is not %+v", short, long)
	}
}
