package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// AddPriceBook stores a book, and returns it with its hardware under the catalog's keys. Adding the same book again
// changes nothing.
func (s *Store) AddPriceBook(ctx context.Context, by model.Actor, book model.PriceBook) (model.PriceBook, error) {
	err := s.write(ctx, by, func(w *writer) (err error) {
		if book.Prices, err = w.keyedPrices(book.Prices); err != nil {
			return err
		}
		for _, stored := range w.PriceBooks {
			if stored.Name != book.Name {
				continue
			}
			if !sameBook(stored, book, w.Catalog) {
				return model.Errorf(model.Conflict, "a different price book is already named %q, and a book never changes, "+
					"so that links and exports keep their meaning: give this one a new name", book.Name)
			}
			w.discard = true
			return nil
		}
		prices, err := json.Marshal(book.Prices)
		if err != nil {
			return fmt.Errorf("encode the prices: %w", err)
		}
		err = w.exec(ctx, "store the price book", `INSERT INTO price_books (name, date, source, prices) VALUES ($1, $2, $3, $4::text::jsonb)`,
			book.Name, book.Date.Start(), book.Source, string(prices))
		if err != nil {
			return err
		}
		return w.record(ctx, model.PriceBookAdded, book.Name, book.Source)
	})
	return book, err
}

// keyedPrices files prices under the catalog's keys. It refuses unknown hardware, as a typo in a book would be for ever.
func (r *Reference) keyedPrices(stated map[string]float64) (map[string]float64, error) {
	prices := make(map[string]float64, len(stated))
	for _, spelling := range slices.Sorted(maps.Keys(stated)) {
		key := r.Catalog.Key(model.DimHardware, spelling)
		if !r.Knows(model.DimHardware, key) {
			return nil, model.Errorf(model.Invalid, "prices: %q is no hardware here: check its spelling, or add it to the catalog first", spelling)
		}
		if other, twice := prices[key]; twice && other != stated[spelling] {
			return nil, model.Errorf(model.Invalid, "prices: %q is %s, which is also given the price %v: give it one", spelling, key, other)
		}
		prices[key] = stated[spelling]
	}
	return prices, nil
}

// sameBook allows for hardware of the stored book that has since become an alias.
func sameBook(stored, stated model.PriceBook, names *catalog.Catalog) bool {
	prices := maps.Clone(stored.Prices)
	maps.DeleteFunc(prices, func(hardware string, _ float64) bool { return names.Key(model.DimHardware, hardware) != hardware })
	return stored.Date == stated.Date && stored.Source == stated.Source && maps.Equal(prices, stated.Prices)
}

func loadPriceBooks(ctx context.Context, tx pgx.Tx, names *catalog.Catalog) ([]model.PriceBook, error) {
	books, err := collect(ctx, tx, "price books", pgx.RowToStructByPos[model.PriceBook],
		`SELECT name, to_char(date, 'YYYY-MM-DD'), source, prices FROM price_books ORDER BY date DESC, name`)
	for _, book := range books {
		names.FollowAliases(book.Prices)
	}
	return books, err
}
