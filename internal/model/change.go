package model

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

// NeverPublished reports whether the run is a candidate, or was one until it was retracted. Such a run is set against
// what is current, and any other against what it replaced.
func (r *Run) NeverPublished() bool { return r.Status == Candidate || r.RetractedFrom == Candidate }
