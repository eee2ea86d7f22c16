package ingest

import (
	"slices"
	"time"

	"paretoboard/internal/model"
)

type matchedEvals struct {
	// added are the new measurements. toStore also has the evals that give a known measurement a higher attempt or an
	// earlier date: they count as unchanged, and are stored so that withdrawing them undoes that.
	added, toStore []*model.Eval
	series         []model.Series
}

func matchEvals(u Upload, stored Stored) (m matchedEvals) {
	known := MergeEvals(stored.Evals)
	normalize := memoize(func(s model.Series) model.Series {
		m.series = append(m.series, stored.Catalog.Normalize(s))
		return m.series[len(m.series)-1]
	})
	for _, e := range u.Evals {
		report := *e
		report.Series = normalize(e.Series)
		if key := report.Key(); known[key] == nil {
			known[key], m.added, m.toStore = &report, append(m.added, e), append(m.toStore, e)
		} else if absorbEval(known[key], &report) {
			m.toStore = append(m.toStore, e)
		}
	}
	slices.SortFunc(m.series, model.Series.Compare)
	m.series = slices.Compact(m.series)
	return m
}

// MergeEvals makes one eval of all the reports of each measurement.
func MergeEvals(reports []*model.Eval) map[model.EvalKey]*model.Eval {
	merged := make(map[model.EvalKey]*model.Eval, len(reports))
	for _, report := range reports {
		if key := report.Key(); merged[key] == nil {
			merged[key] = new(*report)
		} else {
			absorbEval(merged[key], report)
		}
	}
	return merged
}

// absorbEval gives an eval the higher attempt and the earlier date of another report, and says whether that changed it.
func absorbEval(e, report *model.Eval) bool {
	attempt, date := e.Attempt, e.Date
	e.Attempt, e.Date = max(attempt, report.Attempt), model.Earlier(date, report.Date)
	return e.Attempt != attempt || !e.Date.Equal(date)
}

// newJobCounts returns the counts to store. The nth of a file's equal rows is new if fewer than n are stored.
func newJobCounts(u Upload, stored Stored) (fresh []model.JobCount, err error) {
	known := map[model.JobCount]int{}
	for _, count := range stored.JobCounts {
		known[count]++
	}
	hardware := memoize(func(name string) string { return stored.Catalog.Key(model.DimHardware, name) })
	for _, file := range u.JobCounts {
		seen := map[model.JobCount]int{}
		for _, sent := range file {
			count := sent
			count.Hardware, count.Date = hardware(sent.Hardware), sent.Date.UTC().Truncate(time.Microsecond)
			if seen[count]++; seen[count] > known[count] {
				known[count], fresh = seen[count], append(fresh, sent)
			}
		}
	}
	if len(fresh) > 0 && !mayPublish(u.By) {
		return nil, model.Errorf(model.Forbidden,
			"job counts belong to no run and are published at once, which this token can't do: leave them out, or use a token of scope publish")
	}
	return fresh, nil
}
