package web

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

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
		// An entry that was merged into another shows as an alias of that one, unless it has aliases of its own.
		if _, merged := names.AliasOf(entry.Kind, entry.Key); entry.Kind == kind && (!merged || len(entry.Aliases) > 0) {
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

// ShownPrefix starts the name of a hidden field that holds what another field first showed.
const ShownPrefix = "shown."

// catalogRowOf returns the row of a key, which is blank for one that nothing knows.
func catalogRowOf(names *catalog.Catalog, kind model.Dimension, key string, all []model.Series) catalogRow {
	for _, row := range catalogRows(names, kind, all) {
		if row.Key == key {
			return row
		}
	}
	return catalogRow{Entry: catalog.Entry{Key: key}}
}

func (f Frame) entryLink(kind model.Dimension, key string) string {
	return f.Link("/catalog/entry", url.Values{"kind": {string(kind)}, "key": {key}})
}

func (f Frame) catalogLink(kind model.Dimension) string {
	return f.Link("/catalog", url.Values{"kind": {string(kind)}})
}

// exactKW is the text of a field for power: every digit, or none for 0.
func exactKW(kw float64) string {
	if kw == 0 {
		return ""
	}
	return strconv.FormatFloat(kw, 'f', -1, 64)
}
