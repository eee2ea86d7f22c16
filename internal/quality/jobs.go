package quality

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"paretoboard/internal/model"
)

// Period is a span of time over which jobs are added up, in UTC.
type Period string

// The periods. A week starts on Monday.
const (
	Day   Period = "day"
	Week  Period = "week"
	Month Period = "month"
)

// Start returns the first instant of the period that holds a time.
func (p Period) Start(t time.Time) time.Time {
	day := model.DayOf(t).Start()
	switch p {
	case Week:
		return day.AddDate(0, 0, -(int(day.Weekday())+6)%7)
	case Month:
		return day.AddDate(0, 0, 1-day.Day())
	default:
		return day
	}
}

// Jobs is a sum of job counts.
type Jobs struct {
	Succeeded int `json:"n_success"`
	Total     int `json:"total"`
}

// Plus adds a count to the sum.
func (j Jobs) Plus(count model.JobCount) Jobs {
	return Jobs{j.Succeeded + count.Succeeded, j.Total + count.Total}
}

// Rate is the share of the jobs that succeeded. There is none where no job ran.
func (j Jobs) Rate() (float64, bool) {
	if j.Total == 0 {
		return 0, false
	}
	return float64(j.Succeeded) / float64(j.Total), true
}

// Success is the jobs of one kind of hardware in one period.
type Success struct {
	Hardware string
	Period   Period
	Start    time.Time
	Jobs
}

// JobSuccess adds counts up by hardware and period, in that order. It leaves out the periods in which no job ran.
func JobSuccess(counts []model.JobCount, period Period) []Success {
	sums := map[Success]Jobs{}
	for _, count := range counts {
		if count.Total > 0 {
			key := Success{Hardware: count.Hardware, Period: period, Start: period.Start(count.Date)}
			sums[key] = sums[key].Plus(count)
		}
	}
	successes := slices.SortedFunc(maps.Keys(sums), func(a, b Success) int {
		return cmp.Or(cmp.Compare(a.Hardware, b.Hardware), a.Start.Compare(b.Start))
	})
	for i, key := range successes {
		successes[i].Jobs = sums[key]
	}
	return successes
}

// RecentDays is how far back recent jobs reach, from the day of the last that ran.
const RecentDays = 30

// JobTotals is job counts added up by hardware.
type JobTotals struct {
	// Last is when the last job ran.
	Last     time.Time
	Hardware []HardwareJobs
}

// HardwareJobs is the jobs of one kind of hardware.
type HardwareJobs struct {
	Hardware string `json:"hardware"`
	Recent   Jobs   `json:"recent" doc:"In the 30 days up to the last job on any hardware."`
	All      Jobs   `json:"all"`
}

// TotalJobs adds up counts that are oldest first. It leaves out the hardware on which no job ran.
func TotalJobs(counts []model.JobCount) (totals JobTotals) {
	byHardware := map[string]HardwareJobs{}
	for _, count := range slices.Backward(counts) {
		if count.Total == 0 {
			continue
		}
		totals.Last = cmp.Or(totals.Last, count.Date)
		sum := byHardware[count.Hardware]
		sum.Hardware, sum.All = count.Hardware, sum.All.Plus(count)
		if !count.Date.Before(Day.Start(totals.Last).AddDate(0, 0, 1-RecentDays)) {
			sum.Recent = sum.Recent.Plus(count)
		}
		byHardware[count.Hardware] = sum
	}
	totals.Hardware = slices.SortedFunc(maps.Values(byHardware), func(a, b HardwareJobs) int { return cmp.Compare(a.Hardware, b.Hardware) })
	return totals
}
