package export

import (
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/quality"
)

// JobCounts is the table of job counts, which can be uploaded again.
func JobCounts(synthetic bool) Table[model.JobCount] {
	type row = model.JobCount
	return Table[row]{
		TextColumn("hardware", func(c row) string { return c.Hardware }),
		TimeColumn("date", func(c row) time.Time { return c.Date }),
		IntegerColumn("n_success", func(c row) int64 { return int64(c.Succeeded) }),
		IntegerColumn("total", func(c row) int64 { return int64(c.Total) }),
		BoolColumn("synthetic", func(row) bool { return synthetic }),
	}
}

// JobSuccess is the table of job counts added up by hardware and period.
func JobSuccess(synthetic bool) Table[quality.Success] {
	type row = quality.Success
	return Table[row]{
		TextColumn("hardware", func(s row) string { return s.Hardware }),
		TextColumn("period", func(s row) string { return string(s.Period) }),
		TextColumn("start", func(s row) string { return string(model.DayOf(s.Start)) }),
		IntegerColumn("n_success", func(s row) int64 { return int64(s.Succeeded) }),
		IntegerColumn("total", func(s row) int64 { return int64(s.Total) }),
		NumberColumn("success_rate", row.Rate),
		BoolColumn("synthetic", func(row) bool { return synthetic }),
	}
}
