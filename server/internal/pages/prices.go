package pages

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// Prices is the page of price books.
func (h *Handlers) Prices(c echo.Context, src report.Source) error {
	page := web.PriceBooks{Frame: h.frame(c, src), Books: src.PriceBooks, Measured: src.Series(model.Filter{}), Today: h.Site.Today()}
	return render(c, http.StatusOK, page.Page())
}

// AddPriceBook takes the form that adds a book.
func (h *Handlers) AddPriceBook(c echo.Context) error {
	form := params.FromForm(c)
	book := params.NewPriceBook{PriceBook: model.PriceBook{
		Name: form.Text("name"), Date: model.Day(form.Text("date")), Source: form.Text("source"), Prices: map[string]float64{},
	}}
	for _, field := range slices.Sorted(maps.Keys(form.Values)) {
		if hardware, isPrice := strings.CutPrefix(field, web.OverridePrefix); isPrice {
			if price := form.Positive(field); price > 0 {
				book.Prices[hardware] = price
			}
		}
	}
	book.Check(&form.Checks)
	if err := form.Err(); err != nil {
		return err
	}
	if _, err := h.Store.AddPriceBook(c.Request().Context(), transport.Actor(c), book.PriceBook); err != nil {
		return err
	}
	return h.Site.Redirect(c, "/prices", nil)
}

// SetDefaultPriceBook takes the form that picks the default.
func (h *Handlers) SetDefaultPriceBook(c echo.Context) error {
	p, err := params.ReadForm[params.DefaultPriceBook](c)
	if err != nil {
		return err
	}
	if err := h.Store.SetDefaultPriceBook(c.Request().Context(), transport.Actor(c), p.Name); err != nil {
		return err
	}
	return h.Site.Redirect(c, "/prices", nil)
}
