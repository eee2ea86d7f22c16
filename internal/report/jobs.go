package report

import (
	"context"
	"time"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// JobParams are the parameters of the reports on job counts, which are kept by hardware alone.
type JobParams struct {
	Filter model.Filter `only:"hardware"`
}

// JobCounts is the job counts as they were uploaded. Its CSV can be uploaded again.
type JobCounts struct {
	Counts    []model.JobCount
	synthetic bool
}

// GetJobCounts lists job counts, oldest first.
func GetJobCounts(ctx context.Context, src Source, p JobParams) (JobCounts, error) {
	counts, err := src.JobCounts(ctx, p.Filter)
	return JobCounts{counts, src.Synthetic}, err
}

// Document has a row for each count.
func (j JobCounts) Document() export.Document {
	type row = model.JobCount
	return export.List("job_counts", export.Table[row]{
		export.TextColumn("hardware", func(c row) string { return c.Hardware }).NotNull(),
		export.TimeColumn("date", func(c row) time.Time { return c.Date }).NotNull(),
		export.IntegerColumn("n_success", func(c row) int64 { return int64(c.Succeeded) }),
		export.IntegerColumn("total", func(c row) int64 { return int64(c.Total) }),
		syntheticColumn[row](j.synthetic),
	}, j.Counts)
}

// JobSuccessParams are the parameters of [GetJobSuccess].
type JobSuccessParams struct {
	JobParams
	Period quality.Period `query:"period" enum:"week,day,month" default:"week" doc:"In UTC. A week starts on Monday."`
}

// JobSuccess is job counts added up by hardware: in each period, and in all.
type JobSuccess struct {
	Period  quality.Period
	Periods []quality.Success
	Totals  quality.JobTotals

	synthetic bool
}

// GetJobSuccess adds up job counts. It leaves out the periods in which no job ran.
func GetJobSuccess(ctx context.Context, src Source, p JobSuccessParams) (JobSuccess, error) {
	counts, err := src.JobCounts(ctx, p.Filter)
	return JobSuccess{p.Period, quality.JobSuccess(counts, p.Period), quality.TotalJobs(counts), src.Synthetic}, err
}

// Document has a row for each kind of hardware and period.
func (j JobSuccess) Document() export.Document {
	type row = quality.Success
	columns := export.Table[row]{
		export.TextColumn("hardware", func(s row) string { return s.Hardware }).NotNull(),
		export.TextColumn("period", func(s row) string { return string(s.Period) }).NotNull().Enum("day", "week", "month"),
		export.TextColumn("start", func(s row) string { return string(model.DayOf(s.Start)) }).NotNull(),
		export.IntegerColumn("n_success", func(s row) int64 { return int64(s.Succeeded) }),
		export.IntegerColumn("total", func(s row) int64 { return int64(s.Total) }),
		export.NumberColumn("success_rate", row.Rate).NotNull(),
		syntheticColumn[row](j.synthetic),
	}
	return export.Object(nil,
		export.Rows("job_success", func(j JobSuccess) []row { return j.Periods }, export.Object(columns)),
		export.Value("totals", "The jobs of each kind of hardware.", func(j JobSuccess) []quality.HardwareJobs { return j.Totals.Hardware }),
	).Document(j)
}
