package server

import (
	"context"
	"slices"

	"paretoboard/internal/analysis"
	"paretoboard/store"
)

// notesOf gathers what was written of the runs and series of some histories.
func notesOf(ctx context.Context, snapshot *store.Snapshot, races []analysis.Race) ([]analysis.RunNotes, error) {
	var histories []analysis.History
	var runs []string
	for _, race := range races {
		histories = append(histories, race.Histories...)
	}
	for _, history := range histories {
		for _, step := range history.Steps {
			runs = append(runs, step.Run.ID)
		}
	}
	slices.Sort(runs)
	changelog, err := snapshot.Changelog(ctx, slices.Compact(runs)...)
	if err != nil {
		return nil, err
	}
	return analysis.Annotate(histories, changelog, snapshot.Catalog), nil
}
