package store_test

import (
	"slices"
	"testing"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

func TestAnAliasMergesEarlierResultsAndCanBeUndone(t *testing.T) {
	t.Parallel()
	f := open(t)
	typo := measured(8, 200)
	typo.Series.Framework, typo.Extras = "VLM", []model.Extra{{Name: "hits", Value: 1}}
	f.upload(runOn("1", "2026-01-01"), measured(4, 100), typo)

	_, err := f.AddAlias(t.Context(), storetest.Admin, model.DimFramework, "vlm", "vLLM")
	f.must(err)
	f.wantChart("vllm 4:100 8:200")
	f.read(func(s *store.Snapshot) error {
		vllm := model.Filter{Frameworks: []string{"vllm"}}
		if series, extras := s.Series(model.Filter{}), s.ExtraNames(store.Listing{Filter: vllm}); len(series) != 1 || !slices.Equal(extras, []string{"hits"}) {
			t.Errorf("after the merge there are the series %v, with the extras %v", series, extras)
		}
		return nil
	})
	_, err = f.AddAlias(t.Context(), storetest.Admin, model.DimFramework, "vlm", "sglang")
	wantKind(t, err, model.Conflict, "remove that alias first")
	_, err = f.AddAlias(t.Context(), storetest.Admin, model.DimFramework, "vllm", "vlm")
	wantKind(t, err, model.Invalid, "one name already")

	f.must(f.RemoveAlias(t.Context(), storetest.Admin, model.DimFramework, "vlm"))
	f.wantChart("vllm 4:100", "vlm 8:200")
	wantKind(t, f.RemoveAlias(t.Context(), storetest.Admin, model.DimFramework, "vlm"), model.NotFound, "not an alias")
}

func TestEditsToTheCatalogSurviveARestart(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	first := openOn(t, url)
	_, err := first.SaveEntry(t.Context(), storetest.Admin, catalog.Entry{Kind: model.DimHardware, Key: "B200", Name: "Ours", KW: 1.5})
	first.must(err)
	first.must(first.RemoveAlias(t.Context(), storetest.Admin, model.DimPrecision, "mxfp4"))

	queryTexts(t, url, `DELETE FROM aliases WHERE alias = 'nvfp4'`) // as if a later release added it

	openOn(t, url).read(func(s *store.Snapshot) error {
		if entry, _ := s.Catalog.Entry(model.DimHardware, "b200"); entry.KW != 1.5 || s.Catalog.Key(model.DimPrecision, "mxfp4") != "mxfp4" {
			t.Errorf("b200 is %+v, and mxfp4 means %s", entry, s.Catalog.Key(model.DimPrecision, "mxfp4"))
		}
		if key := s.Catalog.Key(model.DimPrecision, "nvfp4"); key != "fp4" {
			t.Errorf("the new alias means %s", key)
		}
		return nil
	})
}
