package ingest

import (
	"maps"
	"slices"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// PlanPriceBook returns a book with its hardware under the catalog's keys, and whether it is new. It refuses hardware
// that neither the catalog nor any series has, as a typo in a book would be for ever.
func PlanPriceBook(stored Stored, books []model.PriceBook, book model.PriceBook) (keyed model.PriceBook, isNew bool, err error) {
	measured := map[string]bool{}
	for s := range stored.Series {
		measured[s.Hardware] = true
	}
	stated := book.Prices
	book.Prices = make(map[string]float64, len(stated))
	for _, spelling := range slices.Sorted(maps.Keys(stated)) {
		key := stored.Catalog.Key(model.DimHardware, spelling)
		if _, listed := stored.Catalog.Entry(model.DimHardware, key); !listed && !measured[key] {
			return book, false, model.Errorf(model.Invalid, "prices: %q is no hardware here: check its spelling, or add it to the catalog first", spelling)
		}
		if other, twice := book.Prices[key]; twice && other != stated[spelling] {
			return book, false, model.Errorf(model.Invalid, "prices: %q is %s, which is also given the price %v: give it one", spelling, key, other)
		}
		book.Prices[key] = stated[spelling]
	}
	i := slices.IndexFunc(books, func(b model.PriceBook) bool { return b.Name == book.Name })
	if i >= 0 && !sameBook(stored.Catalog, books[i], book) {
		return book, false, model.AtField("name", model.Errorf(model.Conflict, "a different price book is already named %q, and a book never changes, "+
			"so that links and exports keep their meaning: give this one a new name", book.Name))
	}
	return book, i < 0, nil
}

// sameBook allows for hardware of the stored book that has since become an alias.
func sameBook(names *catalog.Catalog, stored, stated model.PriceBook) bool {
	prices := maps.Clone(stored.Prices)
	maps.DeleteFunc(prices, func(hardware string, _ float64) bool { return names.Key(model.DimHardware, hardware) != hardware })
	return stored.Date == stated.Date && stored.Source == stated.Source && maps.Equal(prices, stated.Prices)
}
