package pages

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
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
	page := h.prices(c, src)
	page.Form = url.Values{"date": {string(h.Site.Today())}}
	return render(c, http.StatusOK, page.Page())
}

func (h *Handlers) prices(c echo.Context, src report.Source) web.PriceBooks {
	return web.PriceBooks{Frame: h.frame(c, src), Books: src.PriceBooks, Measured: src.Series(model.Filter{})}
}

// AddPriceBook adds a book, or shows the form again as it was filled in, with the reason why not.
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
	err := form.Err()
	if err == nil {
		_, err = h.Store.AddPriceBook(c.Request().Context(), transport.Actor(c), book.PriceBook)
	}
	if refusal, ok := errors.AsType[*model.Error](err); ok {
		return h.Reader.Read(c, func(c echo.Context, src report.Source) error {
			page := h.prices(c, src)
			page.Form, page.Refusal = form.Values, refusal.Message
			return render(c, transport.ProblemOf(err, c.Request()).Status, page.Page())
		})
	}
	if err != nil {
		return err
	}
	return h.Site.Redirect(c, "/prices", nil)
}
