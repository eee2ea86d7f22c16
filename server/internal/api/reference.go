package api

import (
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
)

// SaveCatalogEntry sets the display name, vendor and power of a key.
func (h *Handlers) SaveCatalogEntry(c echo.Context, p params.CatalogEntry) (catalog.Entry, error) {
	return h.Store.EditEntry(c.Request().Context(), transport.Actor(c), p.Edit)
}

// RemoveCatalogEntry removes an entry that nothing uses.
func (h *Handlers) RemoveCatalogEntry(c echo.Context, p params.CatalogKey) (NoContent, error) {
	return NoContent{}, h.Store.RemoveEntry(c.Request().Context(), transport.Actor(c), p.Kind, p.Key)
}

// PreviewAlias says what an alias would do.
func (h *Handlers) PreviewAlias(c echo.Context, p params.NewAlias) (model.AliasPreview, error) {
	return h.Store.PreviewAlias(c.Request().Context(), transport.Actor(c), p.Kind, p.Alias, p.Key)
}

// AddAlias makes a name mean a key.
func (h *Handlers) AddAlias(c echo.Context, p params.NewAlias) (catalog.Entry, error) {
	return h.Store.AddAlias(c.Request().Context(), transport.Actor(c), p.Kind, p.Alias, p.Key)
}

// RemoveAlias undoes an alias.
func (h *Handlers) RemoveAlias(c echo.Context, p params.Alias) (NoContent, error) {
	return NoContent{}, h.Store.RemoveAlias(c.Request().Context(), transport.Actor(c), p.Kind, p.Alias)
}

// Deprecate stores a deprecation.
func (h *Handlers) Deprecate(c echo.Context, p params.NewDeprecation) (model.Deprecation, error) {
	return h.Store.Deprecate(c.Request().Context(), transport.Actor(c), p.Dated(h.Site.Today()))
}

// Undeprecate removes a deprecation.
func (h *Handlers) Undeprecate(c echo.Context, p params.DeprecationScope) (NoContent, error) {
	return NoContent{}, h.Store.Undeprecate(c.Request().Context(), transport.Actor(c), p.Scope())
}

// AddPriceBook stores a price book.
func (h *Handlers) AddPriceBook(c echo.Context, p params.NewPriceBook) (model.PriceBook, error) {
	return h.Store.AddPriceBook(c.Request().Context(), transport.Actor(c), p.PriceBook)
}

// SetDefaultPriceBook picks the book for requests that name none.
func (h *Handlers) SetDefaultPriceBook(c echo.Context, p params.DefaultPriceBook) (NoContent, error) {
	return NoContent{}, h.Store.SetDefaultPriceBook(c.Request().Context(), transport.Actor(c), p.Name)
}

// SaveSLO stores bounds and a target under a name.
func (h *Handlers) SaveSLO(c echo.Context, p params.NewSLO) (model.SLOFields, error) {
	return p.SLO().Fields(), h.Store.SaveSLO(c.Request().Context(), transport.Actor(c), p.SLO())
}

// RemoveSLO deletes a saved SLO.
func (h *Handlers) RemoveSLO(c echo.Context, p params.SLOName) (NoContent, error) {
	return NoContent{}, h.Store.RemoveSLO(c.Request().Context(), transport.Actor(c), strings.ToLower(p.Name))
}

// MetricList is the registry of metrics.
type MetricList struct {
	Metrics []*model.Metric `json:"metrics"`
}

// ListMetrics lists the registry.
func (*Handlers) ListMetrics(echo.Context, report.NoParams) (MetricList, error) {
	return MetricList{model.Registry}, nil
}
