package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/store"
)

// maxKW is far above the all-in power of any GPU, and far below that power given in watts by mistake.
const maxKW = 50

func (s *Server) getCatalog(c echo.Context, snapshot *store.Snapshot) error {
	if err := newQuery(c).err(); err != nil {
		return err
	}
	return sendJSON(c, map[string]any{"entries": snapshot.Catalog.Entries()})
}

func (s *Server) postCatalogEntry(c echo.Context) error {
	var body struct {
		Kind   model.Dimension `json:"kind"`
		Key    string          `json:"key"`
		Name   string          `json:"name"`
		Vendor string          `json:"vendor"`
		KW     float64         `json:"kw"`
	}
	if err := readJSON(c, &body, `{"kind": "hardware", "key": "rtx-5090", "name": "RTX 5090", "vendor": "NVIDIA", "kw": 0.9}`); err != nil {
		return err
	}
	var ch checks
	oneOf(&ch, "kind", body.Kind, model.CatalogDimensions)
	ch.required("key", body.Key)
	ch.name("key", body.Key)
	ch.name("name", body.Name)
	ch.name("vendor", body.Vendor)
	if body.KW < 0 || body.KW > maxKW {
		ch.fail("kw", "must be the all-in kilowatts of one GPU, such as 1.71")
	}
	if err := ch.err(); err != nil {
		return err
	}
	entry, err := s.store.SaveEntry(c.Request().Context(), tokenOf(c),
		catalog.Entry{Kind: body.Kind, Key: body.Key, Name: body.Name, Vendor: body.Vendor, KW: body.KW})
	if err != nil {
		return err
	}
	return sendJSON(c, entry)
}

func (s *Server) postAlias(c echo.Context) error {
	var body struct {
		Kind  model.Dimension `json:"kind"`
		Alias string          `json:"alias"`
		Key   string          `json:"key"`
	}
	if err := readJSON(c, &body, `{"kind": "framework", "alias": "vlm", "key": "vllm"}`); err != nil {
		return err
	}
	var ch checks
	ch.alias(body.Kind, body.Alias, body.Key)
	if err := ch.err(); err != nil {
		return err
	}
	entry, err := s.store.AddAlias(c.Request().Context(), tokenOf(c), body.Kind, body.Alias, body.Key)
	if err != nil {
		return err
	}
	return sendJSON(c, entry)
}

// alias checks the fields of a new alias.
func (ch *checks) alias(kind model.Dimension, alias, key string) {
	oneOf(ch, "kind", kind, model.CatalogDimensions)
	ch.required("alias", alias)
	ch.name("alias", alias)
	ch.required("key", key)
	ch.name("key", key)
}

func (s *Server) deleteAlias(c echo.Context) error {
	if _, err := s.removeAlias(c, newQuery(c)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// removeAlias removes the alias that a query or a form names, and returns its kind.
func (s *Server) removeAlias(c echo.Context, q *query) (model.Dimension, error) {
	kind, alias := model.Dimension(q.text("kind")), q.text("alias")
	oneOf(&q.checks, "kind", kind, model.CatalogDimensions)
	q.required("alias", alias)
	if err := q.err(); err != nil {
		return kind, err
	}
	return kind, s.store.RemoveAlias(c.Request().Context(), tokenOf(c), kind, alias)
}
