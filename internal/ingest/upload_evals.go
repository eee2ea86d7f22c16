package ingest

import (
	"slices"
	"time"

	"paretoboard/internal/model"
)

type matchedEvals struct {
	// added are the new measurements. toStore also has those that give a known measurement another attempt or date:
	// they count as unchanged, and are stored so that the attempt and the date follow from the live uploads.
	added, toStore []*model.Eval
	resent         []int64
	series         []model.Series
}

// matchEvals sorts out an upload's evals. It stores and resends only those of the accepted runs.
func matchEvals(u Upload, stored Stored, accepted func(run string) bool) (m matchedEvals) {
	type report struct {
		model.EvalKey
		attempt int
		date    int64
	}
	measured, ids := map[model.EvalKey]bool{}, map[report]int64{}
	for _, e := range stored.Evals {
		measured[e.Key()], ids[report{e.Key(), e.Attempt, e.Date.UnixMicro()}] = true, e.ID
	}
	normalize := memoize(func(s model.Series) model.Series {
		m.series = append(m.series, stored.Catalog.Normalize(s))
		return m.series[len(m.series)-1]
	})
	for _, e := range u.Evals {
		named := *e
		named.Series = normalize(e.Series)
		key := report{named.Key(), e.Attempt, e.Date.UnixMicro()}
		if !measured[key.EvalKey] {
			measured[key.EvalKey], m.added = true, append(m.added, e)
		}
		switch id, known := ids[key]; {
		case !accepted(e.Run.ID):
		case !known:
			m.toStore = append(m.toStore, e)
		case id != 0:
			m.resent = append(m.resent, id)
		}
		ids[key] = 0 // a duplicate needs nothing more
	}
	slices.SortFunc(m.series, model.Series.Compare)
	m.series = slices.Compact(m.series)
	return m
}

// matchJobCounts returns the counts to store, and the ids of the stored ones that were sent again. The nth of a file's
// equal rows is the nth that is stored, or new if there are fewer.
func matchJobCounts(u Upload, stored Stored) (fresh []model.JobCount, resent []int64, err error) {
	ids := map[model.JobCount][]int64{}
	for _, row := range stored.JobCounts {
		ids[row.Value] = append(ids[row.Value], row.ID)
	}
	hardware := memoize(func(name string) string { return stored.Catalog.Key(model.DimHardware, name) })
	inUpload := map[model.JobCount]int{}
	for _, file := range u.JobCounts {
		inFile := map[model.JobCount]int{}
		for _, sent := range file {
			count := sent
			count.Hardware, count.Date = hardware(sent.Hardware), sent.Date.UTC().Truncate(time.Microsecond)
			n := inFile[count]
			switch inFile[count]++; {
			case n < inUpload[count]:
			case n < len(ids[count]):
				resent = append(resent, ids[count][n])
			default:
				fresh = append(fresh, sent)
			}
			inUpload[count] = max(inUpload[count], n+1)
		}
	}
	switch {
	case mayPublish(u.By):
		return fresh, resent, nil
	case len(fresh) > 0:
		return nil, nil, model.Errorf(model.Forbidden,
			"job counts belong to no run and are published at once, which this token can't do: leave them out, or use a token of scope publish")
	default:
		return nil, nil, nil
	}
}
