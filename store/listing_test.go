package store_test

import (
	"slices"
	"strconv"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/store"
)

func TestAListingResumesAfterAnyResult(t *testing.T) {
	t.Parallel()
	f := open(t)
	for _, id := range []int{10, 9, 11} {
		other := measured(4, 50)
		other.Series.Framework = "sglang"
		run := runOn(strconv.Itoa(id), "2026-01-01")
		run.Mode = model.Append
		f.upload(run, measured(id, 100), measured(4, float64(id)), other)
	}
	ids := func(listing store.Listing) (ids []int64) {
		for _, r := range f.list(listing) {
			ids = append(ids, r.ID)
		}
		return ids
	}
	for name, c := range map[string]struct {
		listing store.Listing
		want    []int64
	}{
		"current":  {store.Listing{}, []int64{7, 6, 3, 8, 9}},
		"all":      {store.Listing{All: true}, []int64{4, 1, 7, 5, 6, 2, 3, 8, 9}},
		"one run":  {store.Listing{Run: "10"}, []int64{1, 2, 3}},
		"filtered": {store.Listing{All: true, Filter: model.Filter{Frameworks: []string{"sglang"}}}, []int64{4, 1, 7}},
	} {
		for i, after := range append([]int64{0}, c.want...) {
			c.listing.After = after
			if got := ids(c.listing); !slices.Equal(got, c.want[i:]) {
				t.Errorf("%s after %d: got %v, want %v", name, after, got, c.want[i:])
			}
		}
	}
}
