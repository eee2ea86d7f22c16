package demo

import (
	"slices"
	"testing"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

func TestPlansAreSoundAndNameTheStorysSeries(t *testing.T) {
	story := Story()
	measured := map[model.Series]bool{}
	for _, upload := range story.Uploads {
		for _, result := range upload.Results {
			measured[result.Series] = true
		}
	}
	waiting, planned := map[string]bool{}, map[string]bool{}
	for _, version := range story.Plans {
		parsed, err := plan.Parse(version.File)
		if err != nil || len(parsed.Warnings) > 0 {
			t.Fatalf("%s of %s: %v %v", version.Name, version.Date, err, parsed)
		}
		for _, sweep := range plan.Sweeps(parsed.Recipes, catalog.Seed()) {
			planned[sweep.Recipe.Key] = true
			if !measured[sweep.Series] {
				waiting[sweep.Recipe.Key] = true
			}
		}
	}
	if len(waiting) != 1 || !waiting["demo-walrus-640b-fp4-b300-sglang"] {
		t.Errorf("the recipes with no results are %v, want only the one that is yet to be measured", waiting)
	}

	var explained []string
	for _, upload := range story.Uploads {
		for _, entry := range upload.Changelog.Own {
			explained = append(explained, entry.ConfigKeys...)
		}
	}
	if len(explained) == 0 || slices.ContainsFunc(explained, func(key string) bool { return !planned[key] }) {
		t.Errorf("the changelog names %q, want some recipes of the plans", explained)
	}
}
