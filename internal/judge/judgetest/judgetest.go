// Package judgetest makes curves for the tests of verdicts and changes: small synthetic ones, and those of real runs.
package judgetest

import (
	"errors"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"paretoboard/internal/curve"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/prerequisite"
	"paretoboard/internal/reader"
)

var lastID atomic.Int64

// Mark is a new result of a layout at a concurrency, with a p99 TTFT of one second.
func Mark(layout, concurrency int32, interactivity, throughput float64) curve.Mark {
	job := int64(layout)<<32 + int64(concurrency)
	return curve.Mark{
		Result: lastID.Add(1), Point: job, Job: job, Layout: layout, Concurrency: concurrency,
		X: interactivity, Y: throughput, TTFT: 1, TPOT: float32(1.1 / interactivity),
	}
}

// Sweep is four points of layout 4.
func Sweep() curve.Summary {
	return curve.Summary{Mark(4, 4, 120, 200), Mark(4, 16, 80, 600), Mark(4, 64, 50, 1500), Mark(4, 256, 25, 3000)}
}

// Rerun measures some marks again, and lets edit change each.
func Rerun(marks curve.Summary, edit func(*curve.Mark)) curve.Summary {
	marks = slices.Clone(marks)
	for i := range marks {
		marks[i].Result = lastID.Add(1)
		edit(&marks[i])
	}
	return marks
}

// Times makes a server do everything so many times as fast.
func Times(factor float64) func(*curve.Mark) {
	return func(m *curve.Mark) {
		m.X, m.Y, m.TTFT, m.TPOT = m.X*factor, m.Y*factor, m.TTFT/float32(factor), m.TPOT/float32(factor)
	}
}

// Whole is the curve of a run that measured all its marks.
func Whole(marks curve.Summary) judge.Curve { return judge.Curve{Marks: marks, Own: len(marks)} }

// Run is the results of one real run in one series.
type Run struct {
	*model.Run
	Series model.Series
	Marks  curve.Summary
}

// Reruns reads InferenceX's runs of December 2025 and January 2026 that lie beside the corpus, by series and in order.
func Reruns(t *testing.T) [][]Run {
	t.Helper()
	return read(t, filepath.Join(prerequisite.Corpus(t), "..", "field", "inferencex-reruns", "*.json"))
}

// Nightlies reads the corpus's history of December 2025, by series and in order. Its curves are thinned to three points.
func Nightlies(t *testing.T) [][]Run {
	t.Helper()
	histories := read(t, filepath.Join(prerequisite.Corpus(t), "inferencex-api", "benchmarks-history.json"))
	for i := range histories {
		histories[i] = slices.DeleteFunc(histories[i], func(r Run) bool { return r.Date.Year() > 2025 })
	}
	return histories
}

func read(t *testing.T, pattern string) (histories [][]Run) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	bySeries, layouts := map[model.Series]map[*model.Run][]*model.Result{}, map[model.Layout]int32{}
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		params := url.Values{"run": {strings.TrimSuffix(filepath.Base(path), ".json")}}
		reading, err := reader.Read(t.Context(), file, reader.Options{Params: params})
		if err := errors.Join(err, file.Close()); err != nil {
			t.Fatal(err)
		}
		for _, r := range reading.Upload.Results {
			r.ID = lastID.Add(1)
			r.Series.Hardware, _, _ = strings.Cut(r.Series.Hardware, "-") // the runner's name follows
			if bySeries[r.Series] == nil {
				bySeries[r.Series] = map[*model.Run][]*model.Result{}
			}
			if bySeries[r.Series][r.Run] = append(bySeries[r.Series][r.Run], r); layouts[r.Layout] == 0 {
				layouts[r.Layout] = int32(len(layouts) + 1)
			}
		}
	}
	for _, series := range slices.SortedFunc(maps.Keys(bySeries), model.Series.Compare) {
		var history []Run
		for _, run := range slices.SortedFunc(maps.Keys(bySeries[series]), (*model.Run).Compare) {
			marks := curve.Summarize(curve.Resolve(bySeries[series][run]), series.Workload, func(r *model.Result) (layout, recipe int32) {
				return layouts[r.Layout], 0
			})
			history = append(history, Run{run, series, marks})
		}
		histories = append(histories, history)
	}
	return histories
}
