package ingest

import (
	"cmp"
	"maps"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// Batch is the results that an upload has for one series and run.
type Batch struct {
	Series model.Series
	Run    string
	// New holds the results to insert, and Amended the stored ones that come back or get a higher attempt.
	New, Amended []*model.Result

	// sent are the upload's results, and stored copies of those that the run had in the series before.
	sent, stored []*model.Result
	// added counts the new results and the withdrawn ones that come back, and failed the failed ones among those.
	added, failed int
}

// matchResults sorts an upload's results into batches, and tells the new ones from those that their runs have already.
func matchResults(u Upload, stored Stored) []*Batch {
	type key struct {
		series model.Series
		run    string
	}
	byKey, normalize := map[key]*Batch{}, memoize(stored.Catalog.Normalize)
	var b *Batch
	for i, r := range u.Results {
		// A result mostly belongs with the one before, and comparing is much quicker than hashing.
		if i == 0 || r.Series != u.Results[i-1].Series || r.Run.ID != b.Run {
			k := key{normalize(r.Series), r.Run.ID}
			if b = byKey[k]; b == nil {
				b = &Batch{Series: k.series, Run: k.run}
				byKey[k] = b
			}
		}
		b.sent = append(b.sent, r)
	}
	for _, r := range stored.Results {
		if b := byKey[key{r.Series, r.Run.ID}]; b != nil {
			b.stored = append(b.stored, new(*r))
		}
	}
	place := make(map[string]int, len(u.Runs))
	for i, run := range u.Runs {
		place[run.ID] = i
	}
	batches := slices.SortedFunc(maps.Values(byKey), func(a, b *Batch) int { return cmp.Or(a.Series.Compare(b.Series), place[a.Run]-place[b.Run]) })
	for _, b := range batches {
		b.match(u.ID)
	}
	return batches
}

// match decides what each sent result is: new, unchanged, or a withdrawn one coming back.
func (b *Batch) match(uploadID int64) {
	slices.SortStableFunc(b.stored, comparePoints)
	slices.SortStableFunc(b.sent, comparePoints)

	amended := map[int64]bool{}
	var index *curve.Index // of the results so far at the current point
	for i, r := range b.sent {
		if i == 0 || r.Point != b.sent[i-1].Point {
			index = indexAt(b.stored, r)
		}
		switch same := findSame(index, r); {
		case same == nil && isReportedMoreFully(index, r):
		case same == nil:
			fresh := new(*r)
			fresh.ID, fresh.Upload = 0, uploadID
			index.Add(fresh)
			b.New = append(b.New, fresh)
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
	b.Amended = slices.DeleteFunc(slices.Clone(b.stored), func(r *model.Result) bool { return !amended[r.ID] })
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

func (b *Batch) count(added *model.Result) {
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
