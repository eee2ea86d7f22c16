package server

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
)

// bookName keeps the names of price books plain, as they are typed into URLs.
var bookName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

func (s *Server) getPriceBooks(c echo.Context, snapshot *store.Snapshot) error {
	if err := newQuery(c).err(); err != nil {
		return err
	}
	return sendJSON(c, map[string]any{"default": model.DefaultPriceBook, "price_books": snapshot.PriceBooks})
}

func (s *Server) postPriceBook(c echo.Context) error {
	var stated model.PriceBook
	if err := readJSON(c, &stated, `{"name": "ours-2026-10", "date": "2026-10-01", "source": "Our contract", "prices": {"b200": 2.10}}`); err != nil {
		return err
	}
	stored, err := s.addPriceBook(c, &checks{}, stated)
	if err != nil {
		return err
	}
	return sendJSON(c, stored)
}

// addPriceBook checks a book as the user stated it, and stores it unless ch then holds a problem.
func (s *Server) addPriceBook(c echo.Context, ch *checks, book model.PriceBook) (model.PriceBook, error) {
	book.Name, book.Source = strings.ToLower(strings.TrimSpace(book.Name)), strings.TrimSpace(book.Source)
	switch {
	case !bookName.MatchString(book.Name) || len(book.Name) > model.MaxNameLength:
		ch.fail("name", "must be 1 to %d letters, digits, dots, hyphens or underscores, such as ours-2026-10", model.MaxNameLength)
	case book.Name == model.PriceOverride:
		ch.fail("name", "%q is what exports call a price that comes from no book: pick another", book.Name)
	}
	// The date has no default, or the same request would state another book tomorrow.
	ch.required("date", string(book.Date))
	book.Date = ch.day("date", string(book.Date), "")
	ch.prose("source", book.Source)
	if len(book.Prices) == 0 {
		ch.fail("prices", "is empty: give the $ per GPU-hour of at least one GPU")
	}
	for _, hardware := range slices.Sorted(maps.Keys(book.Prices)) {
		if price := book.Prices[hardware]; price <= 0 || price > maxPrice {
			ch.fail("prices", "that of %q is not a price in $ per GPU-hour: give a number above 0, or leave the GPU out", hardware)
		}
	}
	if err := ch.err(); err != nil {
		return book, err
	}
	return s.store.AddPriceBook(c.Request().Context(), tokenOf(c), book)
}
