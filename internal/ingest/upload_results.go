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
	// distinct counts the sent results without their duplicates.
	distinct int
	// resent holds the highest attempt that the upload gave each live result of an earlier upload.
	resent map[int64]int
	// atSharedPoints holds all the results of the sent points that have several.
	atSharedPoints []*model.Result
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
				b = &Batch{Series: k.series, Run: k.run, resent: map[int64]int{}}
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

// match goes through the sent results a point at a time.
func (b *Batch) match(uploadID int64) {
	slices.SortStableFunc(b.stored, comparePoints)
	slices.SortStableFunc(b.sent, comparePoints)
	for sent := b.sent; len(sent) > 0; {
		here := atPoint(sent, sent[0])
		b.matchPoint(here, atPoint(b.stored, sent[0]), uploadID)
		sent = sent[len(here):]
	}
}

// matchPoint decides what each sent result is: new, unchanged, or a withdrawn one coming back.
func (b *Batch) matchPoint(sent, stored []*model.Result, uploadID int64) {
	var index curve.Index
	for _, r := range stored {
		index.Add(r)
	}
	firstNew := len(b.New)
	matched, amended := map[*model.Result]bool{}, map[*model.Result]bool{}
	for _, r := range sent {
		same := findSame(&index, r)
		switch {
		case same == nil:
			same = new(*r)
			same.ID, same.Upload = 0, uploadID
			b.New = append(b.New, same)
			b.count(same, &index)
			index.Add(same)
		case r.Withdrawn:
		case same.Withdrawn:
			same.Withdrawn, same.Attempt, same.Upload, amended[same] = false, r.Attempt, uploadID, true
			if same.ID != 0 { // one that this upload itself brought is counted already
				b.count(same, &index)
			}
		case r.Attempt > same.Attempt:
			// A re-run uploads the jobs that it didn't repeat once more. They belong to the highest attempt that has
			// them, whichever came first.
			same.Attempt, amended[same] = r.Attempt, true
		}
		if same.Upload != uploadID && !r.Withdrawn {
			b.resent[same.ID] = max(b.resent[same.ID], r.Attempt)
		}
		matched[same] = true
	}
	b.distinct += len(matched)
	for _, r := range stored {
		if amended[r] {
			b.Amended = append(b.Amended, r)
		}
	}
	if len(stored)+len(b.New[firstNew:]) > 1 {
		b.atSharedPoints = append(append(b.atSharedPoints, stored...), b.New[firstNew:]...)
	}
}

func comparePoints(a, b *model.Result) int { return a.Point.Compare(b.Point) }

// atPoint returns those of some sorted results that are at the point of r.
func atPoint(sorted []*model.Result, r *model.Result) []*model.Result {
	first := 0
	if len(sorted) > 0 && sorted[0] != r {
		first, _ = slices.BinarySearchFunc(sorted, r, comparePoints)
	}
	end := first
	for end < len(sorted) && sorted[end].Point == r.Point {
		end++
	}
	return sorted[first:end]
}

// resentResults lists the results that some batches sent again, by their attempts.
func resentResults(batches []*Batch) (resent []Resent) {
	byAttempt := map[int][]int64{}
	for _, b := range batches {
		for id, attempt := range b.resent {
			byAttempt[attempt] = append(byAttempt[attempt], id)
		}
	}
	for _, attempt := range slices.Sorted(maps.Keys(byAttempt)) {
		resent = append(resent, Resent{Results, attempt, slices.Sorted(slices.Values(byAttempt[attempt]))})
	}
	return resent
}

// count counts an added result, unless an earlier upload reported it more fully, which leaves it unchanged.
func (b *Batch) count(added *model.Result, index *curve.Index) {
	if index.IsRedundant(added) {
		return
	}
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
