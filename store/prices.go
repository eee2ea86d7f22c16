package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"paretoboard/internal/catalog"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// AddPriceBook stores a book, and returns it with its hardware under the catalog's keys. Adding the same book again
// changes nothing.
func (s *Store) AddPriceBook(ctx context.Context, by model.Actor, book model.PriceBook) (model.PriceBook, error) {
	err := s.write(ctx, by, func(w *writer) (err error) {
		var isNew bool
		if book, isNew, err = ingest.PlanPriceBook(w.forIngest(), w.PriceBooks, book); !isNew {
			w.discard = true
			return err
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

// SetDefaultPriceBook picks the book for requests that name none.
func (s *Store) SetDefaultPriceBook(ctx context.Context, by model.Actor, name string) error {
	return s.write(ctx, by, func(w *writer) error {
		if !slices.ContainsFunc(w.PriceBooks, func(book model.PriceBook) bool { return book.Name == name }) {
			return model.Errorf(model.NotFound, "there is no price book %q: add it first, or name one from the list of books", name)
		}
		old := model.DefaultPriceBook(w.PriceBooks)
		if w.discard = old == name; w.discard {
			return nil
		}
		if err := w.exec(ctx, "set the default price book", `UPDATE price_books SET is_default = (name = $1) WHERE is_default OR name = $1`, name); err != nil {
			return err
		}
		return w.record(ctx, model.PriceBookMadeDefault, name, "in place of "+old)
	})
}

func loadPriceBooks(ctx context.Context, tx pgx.Tx, names *catalog.Catalog) ([]model.PriceBook, error) {
	books, err := collect(ctx, tx, "price books", pgx.RowToStructByPos[model.PriceBook],
		`SELECT name, to_char(date, 'YYYY-MM-DD'), source, prices, is_default FROM price_books ORDER BY date DESC, name`)
	for _, book := range books {
		names.FollowAliases(book.Prices)
	}
	return books, err
}
