package server

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

func (s *Server) getPricesPage(c echo.Context, snapshot *store.Snapshot) error {
	page := s.pricesPage(c, snapshot)
	page.Form = url.Values{"date": {string(model.DayOf(s.config.Now()))}}
	return render(c, http.StatusOK, page.Page())
}

func (s *Server) pricesPage(c echo.Context, snapshot *store.Snapshot) web.PriceBooks {
	return web.PriceBooks{Frame: s.frame(c, snapshot), Books: snapshot.PriceBooks, Measured: snapshot.Series(model.Filter{})}
}

// postPricesForm adds a book, or shows the form again as it was filled in, with the reason why not.
func (s *Server) postPricesForm(c echo.Context) error {
	form := newForm(c)
	book := model.PriceBook{Name: form.text("name"), Date: model.Day(form.text("date")), Source: form.text("source"), Prices: map[string]float64{}}
	for _, field := range slices.Sorted(maps.Keys(form.values)) {
		if hardware, isPrice := strings.CutPrefix(field, web.OverridePrefix); isPrice {
			if price := form.positive(field, 0); price > 0 {
				book.Prices[hardware] = price
			}
		}
	}
	_, err := s.addPriceBook(c, &form.checks, book)
	if mistake, ok := errors.AsType[*model.Error](err); ok {
		return s.store.Read(c.Request().Context(), func(snapshot *store.Snapshot) error {
			page := s.pricesPage(c, snapshot)
			page.Form, page.Refusal = form.values, mistake.Message
			return render(c, statusOfKind[mistake.Kind], page.Page())
		})
	}
	if err != nil {
		return err
	}
	return s.seeOther(c, "/prices", nil)
}
