package api

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
)

// SaveCatalogEntry sets the display name, vendor and power of a key.
func (h *Handlers) SaveCatalogEntry(c echo.Context) error {
	var body struct {
		Kind   model.Dimension `json:"kind"`
		Key    string          `json:"key"`
		Name   string          `json:"name"`
		Vendor string          `json:"vendor"`
		KW     float64         `json:"kw"`
	}
	q, err := params.FromJSON(c, &body, `{"kind": "hardware", "key": "rtx-5090", "name": "RTX 5090", "vendor": "NVIDIA", "kw": 0.9}`)
	if err != nil {
		return err
	}
	entry := q.CheckCatalogEntry(catalog.Entry{Kind: body.Kind, Key: body.Key, Name: body.Name, Vendor: body.Vendor, KW: body.KW})
	if err := q.Err(); err != nil {
		return err
	}
	entry, err = h.Store.SaveEntry(c.Request().Context(), transport.Actor(c), entry)
	return reply(c, entry, err)
}

// AddAlias makes a name mean a key.
func (h *Handlers) AddAlias(c echo.Context) error {
	var body struct {
		Kind  model.Dimension `json:"kind"`
		Alias string          `json:"alias"`
		Key   string          `json:"key"`
	}
	q, err := params.FromJSON(c, &body, `{"kind": "framework", "alias": "vlm", "key": "vllm"}`)
	if err != nil {
		return err
	}
	q.CheckAlias(body.Kind, body.Alias, body.Key)
	if err := q.Err(); err != nil {
		return err
	}
	entry, err := h.Store.AddAlias(c.Request().Context(), transport.Actor(c), body.Kind, body.Alias, body.Key)
	return reply(c, entry, err)
}

// RemoveAlias undoes an alias.
func (h *Handlers) RemoveAlias(c echo.Context) error {
	q := params.FromURL(c)
	kind, alias := q.Alias()
	if err := q.Err(); err != nil {
		return err
	}
	return done(c, h.Store.RemoveAlias(c.Request().Context(), transport.Actor(c), kind, alias))
}

// Deprecate stores a deprecation.
func (h *Handlers) Deprecate(c echo.Context) error {
	var d model.Deprecation
	q, err := params.FromJSON(c, &d, `{"model": "llama70b", "date": "2026-06-20", "reason": "Superseded"}`)
	if err != nil {
		return err
	}
	d = q.CheckDeprecation(d, h.Site.Today())
	if err := q.Err(); err != nil {
		return err
	}
	d, err = h.Store.Deprecate(c.Request().Context(), transport.Actor(c), d)
	return reply(c, d, err)
}

// Undeprecate removes a deprecation.
func (h *Handlers) Undeprecate(c echo.Context) error {
	q := params.FromURL(c)
	scope := q.DeprecationScope()
	if err := q.Err(); err != nil {
		return err
	}
	return done(c, h.Store.Undeprecate(c.Request().Context(), transport.Actor(c), scope))
}

// AddPriceBook stores a price book.
func (h *Handlers) AddPriceBook(c echo.Context) error {
	var book model.PriceBook
	q, err := params.FromJSON(c, &book, `{"name": "ours-2026-10", "date": "2026-10-01", "source": "Our contract", "prices": {"b200": 2.10}}`)
	if err != nil {
		return err
	}
	book = q.CheckPriceBook(book)
	if err := q.Err(); err != nil {
		return err
	}
	book, err = h.Store.AddPriceBook(c.Request().Context(), transport.Actor(c), book)
	return reply(c, book, err)
}

// GetMetrics lists the registry of metrics.
func (*Handlers) GetMetrics(c echo.Context) error {
	return reply(c, object{"metrics": model.Registry}, params.FromURL(c).Err())
}
