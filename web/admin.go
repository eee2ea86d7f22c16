package web

import (
	"cmp"
	"slices"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

var kindTitles = map[model.Dimension]string{
	model.DimModel: "Models", model.DimWorkload: "Workloads", model.DimHardware: "Hardware",
	model.DimFramework: "Frameworks", model.DimPrecision: "Precisions", model.DimSpec: "Speculation",
}

// catalogRow is a name of the catalog, or one that only results have.
type catalogRow struct {
	catalog.Entry
	listed bool
	series int
}

// catalogRows puts first the names that the catalog lacks, since that is where a typo shows, and then those in use.
func catalogRows(names *catalog.Catalog, kind model.Dimension, all []model.Series) []catalogRow {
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
		switch {
		case !row.listed:
			return 0
		case row.series > 0:
			return 1
		default:
			return 2
		}
	}
	slices.SortFunc(rows, func(a, b catalogRow) int { return cmp.Or(rank(a)-rank(b), compareFolded(a.Key, b.Key)) })
	return rows
}
