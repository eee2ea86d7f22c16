package main

import (
	"context"
	"slices"

	"paretoboard/internal/demo"
	"paretoboard/internal/model"
	"paretoboard/store"
)

// loadDemo fills a store with the demo's story, unless it has it already.
func loadDemo(ctx context.Context, st *store.Store) error {
	// Stated deprecations are stored last, so a load that was cut short starts again. Storing the same twice changes nothing.
	var loaded bool
	err := st.Read(ctx, func(snapshot *store.Snapshot) error {
		loaded = slices.ContainsFunc(snapshot.Reference.Deprecations, func(d model.Deprecation) bool { return !d.Archived })
		return nil
	})
	if err != nil || loaded {
		return err
	}

	story, by := demo.Story(), model.Token{Name: "demo", Scope: model.ScopeAdmin}
	for _, entry := range story.Catalog {
		if _, err := st.SaveEntry(ctx, by, entry); err != nil {
			return err
		}
	}
	for _, upload := range story.Uploads {
		if _, err := st.Upload(ctx, by, upload, false); err != nil {
			return err
		}
	}
	for _, version := range story.Plans {
		if _, err := st.SavePlan(ctx, by, version); err != nil {
			return err
		}
	}
	for _, deprecation := range story.Deprecations {
		if _, err := st.Deprecate(ctx, by, deprecation); err != nil {
			return err
		}
	}
	return nil
}
