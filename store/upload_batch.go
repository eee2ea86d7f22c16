package store

import (
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// batch is the results that an upload has for one series and run.
type batch struct {
	key      ingest.CurveKey
	series   model.Series
	claim    *claim
	incoming []*model.Result

	// stored is what the run had in the series before, and amended those of them that the upload changes.
	stored, amended []*resultRow
	// fresh is the results to insert. They keep their names as uploaded.
	fresh []*resultRow
	// added counts the fresh results and the withdrawn ones that came back, and failed the failed ones among those.
	added, failed int
}

func (b *batch) changes() bool { return len(b.fresh)+len(b.amended) > 0 }

// match decides what each incoming result is: new, unchanged, or a withdrawn one coming back.
func (b *batch) match(stored []*resultRow, uploadID int64) {
	b.stored = stored
	earlier := plain(stored)
	slices.SortStableFunc(earlier, comparePoints)
	slices.SortStableFunc(b.incoming, comparePoints)

	amended := map[int64]bool{}
	var index *curve.Index // of the results so far at the current point
	for i, r := range b.incoming {
		if i == 0 || r.Point != b.incoming[i-1].Point {
			index = indexAt(earlier, r)
		}
		switch same := findSame(index, r); {
		case same == nil && isReportedMoreFully(index, r):
		case same == nil:
			row := &resultRow{Result: new(*r), key: b.key} // a copy, as the upload may be stored again after a rehearsal
			row.ID, row.Upload = 0, uploadID
			index.Add(row.Result)
			b.fresh = append(b.fresh, row)
			b.count(r)
		case r.Withdrawn:
		case same.Withdrawn:
			same.Withdrawn, same.Attempt, same.Upload = false, r.Attempt, uploadID
			amended[same.ID] = true
			if same.ID != 0 { // one that this upload itself brought is counted already
				b.count(r)
			}
		case r.Attempt > same.Attempt:
			// A re-run uploads the jobs that it didn't repeat once more. They belong to the highest attempt that has
			// them, whichever came first.
			same.Attempt = r.Attempt
			amended[same.ID] = true
		}
	}
	b.amended = slices.DeleteFunc(slices.Clone(stored), func(row *resultRow) bool { return !amended[row.ID] })
}

func comparePoints(a, b *model.Result) int { return a.Point.Compare(b.Point) }

// indexAt indexes those of some sorted results that are at the point of r.
func indexAt(sorted []*model.Result, r *model.Result) *curve.Index {
	index := &curve.Index{}
	for i, _ := slices.BinarySearchFunc(sorted, r, comparePoints); i < len(sorted) && sorted[i].Point == r.Point; i++ {
		index.Add(sorted[i])
	}
	return index
}

func (b *batch) count(added *model.Result) {
	b.added++
	if added.Failed {
		b.failed++
	}
}

// findSame finds a result with the same values, and of several one that isn't withdrawn.
func findSame(index *curve.Index, r *model.Result) *model.Result {
	if live := index.Find(r, func(other *model.Result) bool { return !other.Withdrawn && r.CompareValues(other) == 0 }); live != nil {
		return live
	}
	return index.Find(r, func(other *model.Result) bool { return r.CompareValues(other) == 0 })
}

// isReportedMoreFully reports whether an earlier upload has the same measurement with more metrics. One in the same
// upload doesn't count, so that an export which holds both restores both.
func isReportedMoreFully(index *curve.Index, r *model.Result) bool {
	return index.Find(r, func(other *model.Result) bool {
		return other.ID != 0 && !other.Withdrawn && other.Attempt == r.Attempt && other.Covers(r)
	}) != nil
}
