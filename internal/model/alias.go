package model

// AliasPreview says what adding an alias would do.
type AliasPreview struct {
	Kind  Dimension `json:"kind"`
	Alias string    `json:"alias"`
	Key   string    `json:"key"`
	// NewKey is true for a key that nothing knows yet, which may be a typo.
	NewKey  bool        `json:"new_key" doc:"Whether neither the catalog nor any result has the key yet."`
	Results int         `json:"results" doc:"How many results would move, of any status."`
	Evals   int         `json:"evals" doc:"How many evals would move."`
	Moves   []AliasMove `json:"moves" doc:"Those that narrow a curve come first."`
}

// Narrowing counts the moves that would narrow a curve.
func (p AliasPreview) Narrowing() (count int) {
	for _, move := range p.Moves {
		if move.Narrowed {
			count++
		}
	}
	return count
}

// AliasMove is the results that an alias would move from one series into another.
type AliasMove struct {
	From    Series `json:"from"`
	Into    Series `json:"into"`
	Results int    `json:"results"`

	FromPoints int `json:"from_points" doc:"The points of the current curve that they leave."`
	IntoPoints int `json:"into_points" doc:"The points of the current curve that they join."`
	Points     int `json:"points" doc:"The points that it would have."`

	Run      *string `json:"run" doc:"The run whose curve would be current, or null for none."`
	Narrowed bool    `json:"narrowed" doc:"Whether the chart would cover much less than one of the two curves does now."`
	Loss     string  `json:"loss" doc:"What a narrowed curve would lose, in words."`
}
