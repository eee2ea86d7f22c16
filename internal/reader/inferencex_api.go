package reader

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

func isInferenceXAPI(r *record.Record) bool {
	return r.HasObject("metrics") && r.Has("hardware") && (r.Has("conc") || r.Has("metrics.tput_per_gpu"))
}

// readInferenceXAPI reads a row of a reply from /api/v1/benchmarks or /benchmarks/history.
func readInferenceXAPI(r *row) {
	r.readInferenceX()
	r.state(fieldModel, r.record.Get("model"))
	r.stateRunOfURL()
	r.stateTimestamp()
	r.stateStartOfRun()

	v := &r.values
	switch {
	case !v[fieldDisagg].isTrue():
		r.aggregatePools(r.countIsRight())
	case !v[prefillWorkers].present() && !v[decodeWorkers].present():
		r.keepOnlyCount(v[prefillTP])
	case r.hasEmptyDecodePool():
		r.correctDisagg(false, "there are no decode GPUs")
		r.aggregatePools(true)
	}
	r.addResult()
	if id := r.record.Get("curve_workflow_run_id"); id.Present() && r.valid() {
		r.reader.joinCurve(id.String())
	}
}

// countIsRight reports whether the GPU count of an aggregated row can be believed. Older rows have TP × EP in both
// pools, unless they are from several nodes and have only one.
func (r *row) countIsRight() bool {
	v := &r.values
	if !v[fieldDecodeGPUs].present() {
		return v[prefillWorkers].present()
	}
	count, madeUp := v[fieldPrefillGPUs].count(), v[prefillTP].count()*max(v[prefillEP].count(), 1)
	// At TP1 the product is the least on which the experts fit.
	return count != madeUp && count != madeUp*v[prefillWorkers].count() || v[prefillTP].count() == 1 && v[prefillEP].count() > 1
}

var runInURL = regexp.MustCompile(`/runs/(\d{1,30})/?$`)

// stateRunOfURL takes the run's id from an address like …/runs/ID.
func (r *row) stateRunOfURL() {
	address := &r.values[fieldRunURL]
	if i := strings.LastIndex(address.text, "/runs/"); i >= 0 && !r.values[fieldRun].present() {
		if match := runInURL.FindStringSubmatch(address.text[i:]); match != nil {
			r.set(fieldRun, value{text: match[1], name: address.name}, stated)
		}
	}
}

// stateStartOfRun adds the time to a row's day. It orders the runs of a day, whose ids don't where one was run again.
func (r *row) stateStartOfRun() {
	f, date := r.record.Get("run_started_at"), &r.values[fieldDate]
	if start, err := f.Date(); r.check(f, err) && date.present() && model.DayOf(start) == model.DayOf(date.date) {
		date.date = start
	}
}

// sharedCurve is a curve of InferenceX's, which later rows name. It may be made of several runs.
type sharedCurve struct {
	series model.Series
	id     string
}

// joinCurve notes that the run of the last result is a part of a curve.
func (in *uploadReader) joinCurve(id string) {
	result := in.lastResult()
	curve := sharedCurve{result.Series, in.intern(id)}
	if in.curves[curve] == nil {
		in.curves[curve] = map[*model.Run]bool{}
	}
	in.curves[curve][result.Run] = true
}

// appendLaterRuns makes the later runs of a curve add to its first. They hold only their new points, and would
// otherwise take the rest off the chart.
func (in *uploadReader) appendLaterRuns() {
	for _, runs := range in.curves {
		for _, run := range slices.SortedFunc(maps.Keys(runs), (*model.Run).Compare)[1:] {
			run.Mode = cmp.Or(run.Mode, model.Append)
		}
	}
}
