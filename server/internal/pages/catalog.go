package pages

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// Catalog is the page of one dimension's names and aliases.
func (h *Handlers) Catalog(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	kind := catalogKind(q)
	if err := q.Err(); err != nil {
		return err
	}
	return render(c, http.StatusOK, web.CatalogPage(h.frame(c, src), kind, src.Series(model.Filter{})))
}

func catalogKind(q *params.Query) model.Dimension {
	kind := cmp.Or(model.Dimension(q.Text("kind")), model.DimModel)
	model.OneOf(&q.Checks, "kind", kind, model.CatalogDimensions)
	return kind
}

func (h *Handlers) redirectToCatalog(c echo.Context, kind model.Dimension) error {
	return h.Site.Redirect(c, "/catalog", url.Values{"kind": {string(kind)}})
}

// CatalogEntry is the page that edits an entry. With no key it adds one.
func (h *Handlers) CatalogEntry(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	kind, key := catalogKind(q), q.Text("key")
	if err := q.Err(); err != nil {
		return err
	}
	return render(c, http.StatusOK, web.CatalogEntryPage(h.frame(c, src), kind, src.Catalog.Key(kind, key), src.Series(model.Filter{})))
}

// EditCatalogEntry takes the form of an entry. It stores only the fields that were changed there, so a form that was
// blank, or is out of date, erases nothing.
func (h *Handlers) EditCatalogEntry(c echo.Context) error {
	form := params.FromForm(c)
	changed := func(field string) bool {
		return form.Values.Has(field) && form.Text(field) != form.Text(web.ShownPrefix+field)
	}
	p := params.CatalogEntry{Edit: catalog.Edit{Kind: model.Dimension(form.Text("kind")), Key: form.Text("key")}}
	if changed("name") {
		p.Name = new(form.Text("name"))
	}
	if changed("vendor") {
		p.Vendor = new(form.Text("vendor"))
	}
	if changed("kw") {
		p.KW = new(form.Positive("kw"))
	}
	p.Check(&form.Checks)
	if err := form.Err(); err != nil {
		return err
	}
	if _, err := h.Store.EditEntry(c.Request().Context(), transport.Actor(c), p.Edit); err != nil {
		return err
	}
	return h.redirectToCatalog(c, p.Kind)
}

// RemoveCatalogEntry takes the form that removes an entry.
func (h *Handlers) RemoveCatalogEntry(c echo.Context) error {
	p, err := params.ReadForm[params.CatalogKey](c)
	if err != nil {
		return err
	}
	if err := h.Store.RemoveEntry(c.Request().Context(), transport.Actor(c), p.Kind, p.Key); err != nil {
		return err
	}
	return h.redirectToCatalog(c, p.Kind)
}

// AddAlias takes the form that adds an alias. With the field preview, it shows what the alias would do instead.
func (h *Handlers) AddAlias(c echo.Context) error {
	p, err := params.ReadForm[struct {
		params.NewAlias
		Preview bool `query:"preview"`
	}](c)
	if err != nil {
		return err
	}
	if p.Preview {
		preview, err := h.Store.PreviewAlias(c.Request().Context(), transport.Actor(c), p.Kind, p.Alias, p.Key)
		if err != nil {
			return err
		}
		return h.Reader.Read(c, func(c echo.Context, src report.Source) error {
			return render(c, http.StatusOK, web.AliasPreviewPage(h.frame(c, src), preview))
		})
	}
	if _, err := h.Store.AddAlias(c.Request().Context(), transport.Actor(c), p.Kind, p.Alias, p.Key); err != nil {
		return err
	}
	return h.redirectToCatalog(c, p.Kind)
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
	return h.redirectToCatalog(c, p.Kind)
}

// Events is the page of who changed what.
func (h *Handlers) Events(c echo.Context, src report.Source) error {
	list, err := params.Run(params.FromURL(c), src, report.GetEvents)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, web.EventsPage(h.bareFrame(c), list.Events, *cmp.Or(list.Next, new(""))))
}
