package pages

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// Catalog is the page of one dimension's names and aliases.
func (h *Handlers) Catalog(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	kind := cmp.Or(model.Dimension(q.Text("kind")), model.DimModel)
	model.OneOf(&q.Checks, "kind", kind, model.CatalogDimensions)
	if err := q.Err(); err != nil {
		return err
	}
	return render(c, http.StatusOK, web.CatalogPage(h.frame(c, src), kind, src.Series(model.Filter{})))
}

// AddAlias takes the form that adds an alias.
func (h *Handlers) AddAlias(c echo.Context) error {
	p, err := params.ReadForm[params.NewAlias](c)
	if err != nil {
		return err
	}
	if _, err := h.Store.AddAlias(c.Request().Context(), transport.Actor(c), p.Kind, p.Alias, p.Key); err != nil {
		return err
	}
	return h.Site.Redirect(c, "/catalog", url.Values{"kind": {string(p.Kind)}})
}

// RemoveAlias takes the form that removes an alias.
func (h *Handlers) RemoveAlias(c echo.Context) error {
	p, err := params.ReadForm[params.Alias](c)
	if err != nil {
		return err
	}
	if err := h.Store.RemoveAlias(c.Request().Context(), transport.Actor(c), p.Kind, p.Alias); err != nil {
		return err
	}
	return h.Site.Redirect(c, "/catalog", url.Values{"kind": {string(p.Kind)}})
}

// Events is the page of who changed what.
func (h *Handlers) Events(c echo.Context, src report.Source) error {
	list, err := params.Run(params.FromURL(c), src, report.GetEvents)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, web.EventsPage(h.bareFrame(c), list.Events, *cmp.Or(list.Next, new(""))))
}
