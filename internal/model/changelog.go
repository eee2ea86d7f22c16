package model

// ChangelogEntry says what a pull request changed, and in which recipes.
type ChangelogEntry struct {
	// Run is the id of the run that the entry was uploaded for. With none, it belongs to the runs of its pull request.
	Run string `json:"-"`
	// ConfigKeys name recipes, such as "dsr1-fp8-h200-trt". A * in one stands for any text.
	ConfigKeys  []string `json:"config_keys"`
	Description []string `json:"description"`
	// PullRequest is a number or an address, or is empty.
	PullRequest string `json:"pr"`
	Date        Day    `json:"date,omitzero" doc:"When it came in, if that is known."`
	Link        string `json:"link,omitzero" enum:"inferred" doc:"Set where the run was found by the entry's config keys and date."`
}

// InferredLink is the Link of an entry that neither names its run nor shares a pull request with it.
const InferredLink = "inferred"

// BelongsTo reports whether the entry describes a run.
func (e ChangelogEntry) BelongsTo(run *Run) bool {
	if e.Run != "" || run.PullRequest == "" {
		return e.Run == run.ID
	}
	return ParsePullRequest(e.PullRequest).Is(ParsePullRequest(run.PullRequest))
}

// Changelog is the entries of an upload.
type Changelog struct {
	// Run is what the upload's parameters say of a run, or nil if they name none.
	Run *Run
	// Own holds the entries that are meant for that run, and Shared those from the changelog of a whole project.
	Own, Shared []ChangelogEntry
}
