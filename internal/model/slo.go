package model

// SLO is what a point must meet to count: some bounds, and perhaps a target. One that has a name is saved.
type SLO struct {
	Name string
	// Interactivity is the target in tokens/s per user, or 0 to leave that to the request.
	Interactivity float64
	Bounds        Bounds
}

// SLOFields is an [SLO] as JSON has it.
type SLOFields struct {
	Name          string             `json:"name"`
	Interactivity *float64           `json:"interactivity" doc:"The target, in tokens/s per user."`
	Bounds        map[string]float64 `json:"bounds" doc:"The limit of each bound by its parameter, such as max.tpot_p99_s."`
}

// Fields returns the SLO as JSON has it.
func (s SLO) Fields() SLOFields {
	return SLOFields{Name: s.Name, Interactivity: OrNil(s.Interactivity), Bounds: s.Bounds.Limits()}
}
