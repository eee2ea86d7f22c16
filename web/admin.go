package web

import (
	"slices"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

var kindTitles = map[catalog.Kind]string{
	catalog.Model: "Models", catalog.Workload: "Workloads", catalog.Hardware: "Hardware",
	catalog.Framework: "Frameworks", catalog.Precision: "Precisions", catalog.Spec: "Speculation",
}

// catalogRow is a name of the catalog, or one that only results have.
type catalogRow struct {
	catalog.Entry
	listed bool
	series int
}

// catalogRows puts first the names that the catalog lacks, since that is where a typo shows, and then those in use.
func catalogRows(names *catalog.Catalog, kind catalog.Kind, all []model.Series) []catalogRow {
	counts := map[string]int{}
	for _, s := range all {
		counts[kind.Of(s)]++
	}
	var rows []catalogRow
	for _, entry := range names.Entries() {
		if entry.Kind == kind {
			rows = append(rows, catalogRow{entry, true, counts[entry.Key]})
			delete(counts, entry.Key)
		}
	}
	for key, count := range counts {
		rows = append(rows, catalogRow{Entry: catalog.Entry{Key: key}, series: count})
	}
	rank := func(row catalogRow) int {
		return slices.Index([]bool{!row.listed, row.series > 0, true}, true)
	}
	slices.SortFunc(rows, func(a, b catalogRow) int {
		if rank(a) != rank(b) {
			return rank(a) - rank(b)
		}
		return compareFolded(a.Key, b.Key)
	})
	return rows
}
