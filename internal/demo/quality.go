package demo

import (
	"crypto/sha256"
	"math"
	"math/rand/v2"

	"paretoboard/internal/model"
)

// The invented task has so many questions, of which about so many are answered differently from one eval to the next.
const (
	task           = "demo-arithmetic"
	questions      = 1200
	varyingAnswers = 12
	evalsPerSweep  = 3
)

// evaluate gives every upload some evals, and the first one all the job counts. Two series answer wrongly under high
// load: one on MI355X in the release that regresses, and one on H100 since December.
func (s *story) evaluate() {
	skill := map[string]float64{badger.key(): 0.914, otter.key(): 0.938, otter2.key(): 0.952, walrus.key(): 0.961}
	for _, upload := range s.Uploads {
		random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte("evals of " + upload.Filename))))
		for _, r := range sampled(upload.Results) {
			share := skill[r.Series.Model] + varyingAnswers*random.NormFloat64()/3/questions
			if r.Series.Precision == fp4.key {
				share -= 0.005
			}
			if isFaulty(r) {
				share -= 0.09
			}
			share = math.Round(share*questions) / questions
			upload.Evals = append(upload.Evals, &model.Eval{
				Run: r.Run, Attempt: r.Attempt, Series: r.Series.Evaluated(), Task: task, Layout: r.Layout, Concurrency: r.Concurrency,
				Score: model.Score{Value: share, SE: math.Sqrt(share * (1 - share) / (questions - 1))}, Questions: questions,
			})
		}
	}
	s.Uploads[0].JobCounts = [][]model.JobCount{nightlyJobs()}
}

// sampled picks the first, the middle and the last successful result of each evaluated series.
func sampled(results []*model.Result) (sample []*model.Result) {
	var order []model.Series
	bySeries := map[model.Series][]*model.Result{}
	for _, r := range results {
		if series := r.Series.Evaluated(); !r.Failed {
			if bySeries[series] == nil {
				order = append(order, series)
			}
			bySeries[series] = append(bySeries[series], r)
		}
	}
	for _, series := range order {
		for i := range evalsPerSweep {
			sample = append(sample, bySeries[series][i*(len(bySeries[series])-1)/(evalsPerSweep-1)])
		}
	}
	return sample
}

func isFaulty(r *model.Result) bool {
	day, s := model.DayOf(r.Run.Date), r.Series
	return r.Concurrency >= 128 && (s.Model == walrus.key() && s.Hardware == mi355x.key && day == "2026-10-07" ||
		s.Model == badger.key() && s.Hardware == h100.key && day >= "2026-12-01")
}

// nightlyJobs counts the smoke tests of every third night. New hardware starts out flaky, and H200 loses a node in September.
func nightlyJobs() (counts []model.JobCount) {
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte("nightly jobs"))))
	for _, fleet := range []struct {
		gpu         gpu
		first, last model.Day
		// earlyFailures is the share of jobs that fail at first, beyond those that always do.
		earlyFailures float64
	}{
		{h100, "2026-05-04", "2026-12-14", 0}, {h200, "2026-05-04", "2026-12-14", 0}, {b200, "2026-05-04", "2026-12-14", 0.1},
		{b300, "2026-08-03", "2026-12-14", 0.45}, {gb200, "2026-05-04", "2026-12-14", 0.3}, {gb300, "2026-05-04", "2026-12-14", 0.5},
		{mi300x, "2026-05-04", "2026-06-30", 0}, {mi325x, "2026-05-04", "2026-12-14", 0.05}, {mi355x, "2026-05-04", "2026-12-14", 0.25},
	} {
		for date := fleet.first.Start(); model.DayOf(date) <= fleet.last; date = date.AddDate(0, 0, 3) {
			failing := 0.025 + fleet.earlyFailures*math.Exp(-date.Sub(fleet.first.Start()).Hours()/24/40)
			if day := model.DayOf(date); fleet.gpu == h200 && day >= "2026-09-07" && day <= "2026-09-16" {
				failing = 0.4
			}
			count := model.JobCount{Hardware: fleet.gpu.key, Date: date, Total: 16 + random.IntN(16)}
			for range count.Total {
				if random.Float64() >= failing {
					count.Succeeded++
				}
			}
			counts = append(counts, count)
		}
	}
	return counts
}
