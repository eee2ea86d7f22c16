package model

// RunChange says what publishing, retracting or restoring a run did, or correcting its mode.
type RunChange struct {
	Run *Run `json:"run"`
	// Changed is false where the run was that way already.
	Changed bool `json:"changed"`
	// Series has an entry for each series in which the run has a successful result.
	Series []SeriesChange `json:"series"`
	// Lacks lists the planned points that a published run has no result for.
	Lacks    []MissingPoints `json:"lacks"`
	Warnings []Warning       `json:"warnings"`
}

// SeriesChange says what the chart shows of a series after a change to a run.
type SeriesChange struct {
	Series
	// CurrentRun is the run whose curve is current, or nil where the series has left the chart.
	CurrentRun *string `json:"current_run"`
	// Points counts the run's own points, and Charted those of them that are on the current curve.
	Points  int `json:"points"`
	Charted int `json:"charted"`
	// Narrowed is true where the change narrowed the current curve, or the run narrows the curve before it.
	Narrowed  bool `json:"narrowed"`
	AsPlanned bool `json:"as_planned" doc:"Whether the published run has every point that the plan in force asks of the series."`
	// KeptPoints is true where the run has every point of the curve before it.
	KeptPoints bool `json:"-"`
}
