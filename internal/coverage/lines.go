package coverage

import (
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

// revision is an entry of a search space, with what advice would change in it.
type revision struct {
	entry       plan.Entry
	drop, tryAt []int
}

// Lines writes the entries of the series' search space that advice changes, as they would be once it is taken.
// An entry that is left with no concurrency is commented out.
func (g *Grid) Lines(advice []Advice) []string {
	var revisions []*revision
	planned, unplanned := map[*plan.Entry]*revision{}, map[*Row]*revision{}
	for _, a := range advice {
		if !a.from.plannable() {
			continue
		}
		var r *revision
		if sweep := a.from.Sweep; sweep != nil {
			if r = planned[sweep.Entry]; r == nil {
				r = &revision{entry: *sweep.Entry}
				planned[sweep.Entry], revisions = r, append(revisions, r)
			}
		} else if r = unplanned[a.Row]; r == nil {
			r = &revision{entry: g.entryOf(a.Row)}
			unplanned[a.Row], revisions = r, append(revisions, r)
		}
		if a.Kind == Drop {
			r.drop = append(r.drop, a.Concurrency)
		} else {
			r.tryAt = append(r.tryAt, a.Concurrency)
		}
	}
	lines := make([]string, len(revisions))
	for i, r := range revisions {
		lines[i] = r.line()
	}
	return lines
}

// entryOf makes the entry that would plan a row. In a series with no plan, it holds the loads that were measured.
func (g *Grid) entryOf(row *Row) plan.Entry {
	entry := plan.Entry{Spec: g.Series.Spec, Disagg: g.Series.Disagg, Layout: row.Layout, KVOffload: row.KVOffload}
	bare := row.Layout
	bare.GPUs, bare.Prefill.GPUs, bare.Decode.GPUs = 0, 0, 0
	if resolved(bare) == row.Layout {
		entry.Layout = bare
	} else if row.Layout.HasPools() {
		entry.Layout.Pool = model.Pool{}
	}
	for _, cell := range row.Cells {
		if len(g.Sweeps) == 0 && cell.plannable() {
			entry.Concurrencies = append(entry.Concurrencies, cell.Concurrency)
		}
	}
	return entry
}

func (r *revision) line() string {
	kept := slices.Concat(r.entry.Concurrencies, r.tryAt)
	kept = slices.DeleteFunc(kept, func(n int) bool { return slices.Contains(r.drop, n) })
	if len(kept) == 0 {
		return "# drop: " + r.entry.Line()
	}
	slices.Sort(kept)
	slices.Sort(r.tryAt)
	entry := r.entry
	entry.Concurrencies = slices.Compact(kept)

	var changes []string
	if len(r.drop) > 0 {
		changes = append(changes, "drops "+plan.Join(r.drop))
	}
	if len(r.tryAt) > 0 {
		changes = append(changes, "adds "+plan.Join(r.tryAt))
	}
	return entry.Line() + "  # " + strings.Join(changes, "; ")
}
