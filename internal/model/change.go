package model

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"time"
)

// Change is a shift in a series' published history.
type Change struct {
	ID string `json:"id" doc:"It follows from the series, the run, the kind and the task."`
	// Series has no workload for a change in accuracy.
	Series
	Kind  ChangeKind  `json:"kind" enum:"slower,faster,latency,accuracy,stale"`
	State ChangeState `json:"state" enum:"suspected,confirmed,recovered,accepted"`
	// Run first showed the change. For a stale series it is the last one.
	Run         string    `json:"run" doc:"The first run that showed it, or the last run of a stale series."`
	BaseRun     string    `json:"base_run" doc:"The run before that, or before a one-off that the run ended."`
	Date        time.Time `json:"date" doc:"That of the run."`
	ConfirmedBy *string   `json:"confirmed_by" doc:"The run that kept it."`
	RecoveredBy *string   `json:"recovered_by" doc:"The run that took it back."`

	// Shift is nil for a change in accuracy, and for a stale series.
	Shift        *Shift   `json:"shift" doc:"What moved, from the level of the runs before."`
	PairedChange *float64 `json:"paired_change" doc:"The change of the shift, for the kinds slower and faster."`
	Limit        *float64 `json:"limit" doc:"The least change that counted, given the noise of the series. For accuracy, a difference of scores."`
	Drift        bool     `json:"drift" doc:"Whether it built up over several runs."`

	Task      *string  `json:"task"`
	Score     *float64 `json:"score"`
	BaseScore *float64 `json:"base_score"`
	// UsualDays is set for a stale series.
	UsualDays *float64 `json:"usual_days" doc:"The median time between the last runs of a stale series."`

	Acceptance *Acceptance `json:"acceptance"`
}

// Strength is the size of the change over the least that counted. It is 0 where there is no such limit.
func (c *Change) Strength() float64 {
	switch {
	case c.Limit == nil || *c.Limit == 0:
		return 0
	case c.Shift == nil:
		return (*c.BaseScore - *c.Score) / *c.Limit
	default:
		return math.Abs(c.Shift.Change) / *c.Limit
	}
}

// ChangeID names a change. Links and feeds hold it, so it never changes.
func ChangeID(s Series, run string, kind ChangeKind, task string) string {
	names := []string{s.Model, s.Workload, s.Hardware, s.Framework, s.Precision, s.Spec, s.Variant, run, string(kind), task}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %t", names, s.Disagg))
	return hex.EncodeToString(sum[:8])
}

// Shift is a move of the points that were measured again.
type Shift struct {
	Measure string `json:"measure" enum:"speed,throughput,interactivity,ttft_p99,tpot_p99" doc:"Speed is throughput that interactivity bears out."`
	Scope   string `json:"scope" enum:"all,layout,slow_half,fast_half"`
	// Layout is as people write it.
	Layout *string `json:"layout"`
	Points int     `json:"points"`
	Change float64 `json:"change" doc:"The median change, as a fraction."`
}

// IsLatency reports whether the measure is better when it is lower.
func (s Shift) IsLatency() bool { return s.Measure == "ttft_p99" || s.Measure == "tpot_p99" }

// Worse reports whether the change is for the worse.
func (s Shift) Worse() bool { return s.Change > 0 == s.IsLatency() }

// Acceptance says that a change is intended.
type Acceptance struct {
	By     string    `json:"by"`
	Time   time.Time `json:"time"`
	Reason string    `json:"reason"`
}

// ChangeKind says what changed in a series' published history.
type ChangeKind string

// The kinds of change.
const (
	Slower ChangeKind = "slower"
	Faster ChangeKind = "faster"
	// Latency is a rise in the tail of TTFT or TPOT, and Accuracy a fall in a task's score.
	Latency  ChangeKind = "latency"
	Accuracy ChangeKind = "accuracy"
	// Stale is a series that was measured regularly, no longer is, and isn't deprecated.
	Stale ChangeKind = "stale"
)

// ChangeKinds lists the kinds, from the one that most needs attention to the one that least does.
var ChangeKinds = []ChangeKind{Accuracy, Slower, Latency, Stale, Faster}

// IsRegression reports whether a change of this kind was measured, and is for the worse.
func (k ChangeKind) IsRegression() bool { return k == Slower || k == Latency || k == Accuracy }

// ChangeState says what became of a change.
type ChangeState string

// The states of a change.
const (
	// Suspected is a change that one run shows, and Confirmed one of which the next run kept over half.
	Suspected ChangeState = "suspected"
	Confirmed ChangeState = "confirmed"
	// Recovered is a change that a later run took back.
	Recovered ChangeState = "recovered"
	// Accepted is a change that someone said is intended.
	Accepted ChangeState = "accepted"
)

// ChangeStates lists the states.
var ChangeStates = []ChangeState{Suspected, Confirmed, Accepted, Recovered}

// IsOpen reports whether a change in this state still needs someone's attention.
func (s ChangeState) IsOpen() bool { return s == Suspected || s == Confirmed }
