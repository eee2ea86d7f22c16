package reader

import (
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

func isJobCount(r *record.Record) bool {
	return r.Has("n_success") && (r.Has("total") || r.Has("hardware") && r.Has("date")) && !r.Has("spec_method") && !hasFlatMetric(r)
}

// readJobCount reads a row of InferenceX's /api/v1/reliability, or of an export.
func readJobCount(r *row) {
	r.state(fieldHardware, r.record.Get("hardware", "hw"))
	r.state(fieldDate, r.record.Get("date"))
	r.applyParameters()
	r.require(fieldHardware)
	r.require(fieldDate)
	count := model.JobCount{
		Hardware: r.reader.intern(r.values[fieldHardware].text), Date: r.values[fieldDate].date,
		Succeeded: r.jobs("n_success"), Total: r.jobs("total"),
	}
	if r.problems == 0 && count.Succeeded > count.Total {
		r.problem("n_success", "is %d, which is more than the total of %d: correct one of them", count.Succeeded, count.Total)
	}
	if status := model.Status(r.values[fieldStatus].text); status != "" && status != model.Published {
		r.problem("", "is a job count, which belongs to no run and so can't be %s: upload job counts apart, with no status", status)
	}
	if !r.valid() {
		return
	}
	r.warnOfFuture(count.Date)
	r.warnOfSynthetic()

	in := r.reader
	if file := in.readFiles + 1; in.jobCountFile != file {
		in.jobCountFile, in.upload.JobCounts = file, append(in.upload.JobCounts, nil)
	}
	ofFile := &in.upload.JobCounts[len(in.upload.JobCounts)-1]
	*ofFile = append(*ofFile, count)
}

func (r *row) jobs(name string) int {
	f := r.record.Get(name)
	count, ok, err := f.Count()
	if r.check(f, err) && !ok {
		r.problem(f.Name, "is missing: give a number of jobs, which may be 0")
	}
	return count
}

// warnOfFuture checks the date of a row that doesn't date its run.
func (r *row) warnOfFuture(date time.Time) {
	if date.After(r.reader.now.Add(24 * time.Hour)) {
		r.warn("future_date", "", "the date %s is in the future: if it is a typo, withdraw the upload", model.DayOf(date))
	}
}
