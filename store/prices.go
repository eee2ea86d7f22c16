package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

func loadPriceBooks(ctx context.Context, tx pgx.Tx, names *catalog.Catalog) ([]model.PriceBook, error) {
	books, err := collect(ctx, tx, "price books", pgx.RowToStructByPos[model.PriceBook],
		`SELECT name, to_char(date, 'YYYY-MM-DD'), source, prices FROM price_books ORDER BY date DESC, name`)
	for _, book := range books {
		followAliases(book.Prices, names)
	}
	return books, err
}

// followAliases gives hardware that has no price of its own the price of a name that was since merged into it.
func followAliases(prices map[string]float64, names *catalog.Catalog) {
	for _, entry := range names.Entries() {
		for _, alias := range entry.Aliases {
			if entry.Kind == catalog.Hardware && prices[entry.Key] == 0 && prices[alias] > 0 {
				prices[entry.Key] = prices[alias]
			}
		}
	}
}
