package coverage

import (
	"maps"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

// match gives each planned point its cell: that of its result, or a new one that is missing.
//
// A plan and a result each know things of a point that the other doesn't, so they are matched on what both state.
// Exact matches go first, so that a loose one never takes a result from the entry that made it.
func match(cells map[slot]*Cell, sweeps []plan.Sweep) {
	measured := slices.SortedFunc(maps.Keys(cells), slot.compare)
	byConcurrency := map[int][]slot{}
	for _, key := range measured {
		byConcurrency[key.concurrency] = append(byConcurrency[key.concurrency], key)
	}

	open := plannedPoints(sweeps)
	for _, fits := range []func(planned, measured slot) bool{fitsExactly, fitsLoosely} {
		open = slices.DeleteFunc(open, func(point plannedPoint) bool {
			var first *Cell // that didn't fail, if there is one
			for _, key := range byConcurrency[point.concurrency] {
				if cell := cells[key]; cell.Sweep == nil && fits(point.slot, key) {
					cell.Sweep, cell.Extra = point.sweep, true
					if first == nil || first.State == Failed {
						first = cell
					}
				}
			}
			if first != nil {
				first.Extra = false
			}
			return first != nil
		})
	}

	// A missing point joins the row in which the other results of its entry are, which may state more than the plan.
	rows := map[*plan.Sweep]slot{}
	for _, key := range measured {
		rows[cells[key].Sweep] = key
	}
	for _, point := range open {
		key := point.slot
		key.layout = resolved(key.layout)
		if row, ok := rows[point.sweep]; ok && row.layout.TP+row.layout.Prefill.TP > 0 {
			key.layout, key.offload = row.layout, row.offload
		}
		if cells[key] == nil {
			cells[key] = &Cell{State: Missing, Sweep: point.sweep}
		}
	}
}

type plannedPoint struct {
	slot
	sweep *plan.Sweep
}

// plannedPoints lists each point once, though several entries may ask for it.
func plannedPoints(sweeps []plan.Sweep) []plannedPoint {
	var points []plannedPoint
	seen := map[slot]bool{}
	for i, sweep := range sweeps {
		for _, concurrency := range sweep.Concurrencies {
			if key := (slot{layout: sweep.Layout, offload: sweep.KVOffload, concurrency: concurrency}); !seen[key] {
				seen[key] = true
				points = append(points, plannedPoint{key, &sweeps[i]})
			}
		}
	}
	return points
}

func fitsExactly(planned, measured slot) bool {
	return planned.offload == measured.offload && sameParallelism(planned.layout, measured.layout)
}

func fitsLoosely(planned, measured slot) bool {
	return sameOffload(planned.offload, measured.offload) &&
		(sameParallelism(planned.layout, measured.layout) || sameGPUsOnly(planned.layout, measured.layout))
}

// sameParallelism ignores the GPU counts that the plan doesn't state: with DP attention, they don't follow from it.
func sameParallelism(planned, measured model.Layout) bool {
	same := func(p, m model.Pool) bool {
		if p.GPUs == 0 {
			m.GPUs = 0
		}
		return p == m
	}
	return same(planned.Pool, measured.Pool) && same(planned.Prefill, measured.Prefill) && same(planned.Decode, measured.Decode)
}

// sameGPUsOnly matches a result that was uploaded with GPU counts and no parallelism, as a benchmark client's may be.
func sameGPUsOnly(planned, measured model.Layout) bool {
	if measured.TP+measured.Prefill.TP+measured.Decode.TP > 0 {
		return false
	}
	planned = resolved(planned)
	return planned.GPUs == measured.GPUs && (measured.Prefill.GPUs == 0 || measured.Prefill.GPUs == planned.Prefill.GPUs)
}

// resolved fills in a planned layout's GPU counts where they follow from it.
func resolved(layout model.Layout) model.Layout {
	if full, problem := layout.Resolve(layout.HasPools()); problem == nil {
		return full
	}
	return layout
}

// sameOffload reports whether one spelling of KV offloading says no more than the other, as "lmcache" and "dram-lmcache" do.
func sameOffload(a, b string) bool {
	if a == "" || b == "" {
		return a == b
	}
	words := func(offload string) []string {
		// InferenceX's API says only "on", and its older files say "cpu" for DRAM.
		words := strings.Split(strings.ReplaceAll(offload, "cpu", "dram"), "-")
		return slices.DeleteFunc(words, func(word string) bool { return word == "on" })
	}
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
	}
	return within(words(a), words(b)) || within(words(b), words(a))
}
