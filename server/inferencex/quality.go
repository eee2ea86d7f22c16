package inferencex

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"time"

	"paretoboard/internal/model"
)

// Evaluation is a row of /evaluations.
type Evaluation struct {
	ID string `json:"id"`
	// ConfigID is the same for evals of one series at one layout.
	ConfigID uint64 `json:"config_id"`
	Names
	Layout
	Task      string             `json:"task"`
	Date      model.Day          `json:"date"`
	Conc      *int               `json:"conc"`
	Metrics   map[string]float64 `json:"metrics"`
	Timestamp time.Time          `json:"timestamp"`
	Source
}

// Evaluation returns an eval as /evaluations has it.
func (sh Shapes) Evaluation(e *model.Eval) Evaluation {
	row := Evaluation{
		ID: strconv.FormatInt(e.ID, 10), ConfigID: configID(e), Names: sh.names(e.Series), Layout: layoutOf(e.Layout, e.Series.Disagg),
		Task: e.Task, Date: model.DayOf(e.Date), Conc: model.OrNil(e.Concurrency), Metrics: map[string]float64{}, Timestamp: e.Date,
		Source: sourceOf(e.Run, e.Attempt),
	}
	if e.Series.Disagg && !e.Layout.HasPools() {
		// It is by its workers that an eval is known to be disaggregated.
		row.Layout = Layout{IsMultinode: true, PrefillWorkers: 1, DecodeWorkers: 1}
	}
	for name, score := range map[string]*model.Score{"em_strict": &e.Score, "score": &e.Score, "em_flexible": e.Flexible} {
		if score == nil {
			continue
		}
		if row.Metrics[name] = score.Value; score.HasSE() {
			row.Metrics[name+"_se"] = score.SE
		}
	}
	if e.Questions > 0 {
		row.Metrics["n_eff"] = float64(e.Questions)
	}
	return row
}

func configID(e *model.Eval) uint64 {
	const exactInJavaScript = 1 << 53
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%s\x00%s", e.Series, e.Layout)
	return hash.Sum64() % exactInJavaScript
}

// Reliability is a row of /reliability.
type Reliability struct {
	Hardware  string    `json:"hardware"`
	Date      model.Day `json:"date"`
	Succeeded int       `json:"n_success"`
	Total     int       `json:"total"`
	Synthetic bool      `json:"synthetic,omitzero"`
}

// Reliability returns a job count as /reliability has it.
func (sh Shapes) Reliability(count model.JobCount) Reliability {
	return Reliability{count.Hardware, model.DayOf(count.Date), count.Succeeded, count.Total, sh.Synthetic}
}
