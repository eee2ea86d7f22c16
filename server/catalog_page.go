package server

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

func (s *Server) getCatalogPage(c echo.Context, snapshot *store.Snapshot) error {
	q := newQuery(c)
	kind := model.Dimension(q.text("kind"))
	if kind == "" {
		kind = model.DimModel
	}
	oneOf(&q.checks, "kind", kind, model.CatalogDimensions)
	if err := q.err(); err != nil {
		return err
	}
	return render(c, http.StatusOK, web.CatalogPage(s.frame(c, snapshot), kind, snapshot.Series(model.Filter{})))
}

func (s *Server) postAliasForm(c echo.Context) error {
	form := newForm(c)
	kind, alias, key := model.Dimension(form.text("kind")), form.text("alias"), form.text("key")
	form.alias(kind, alias, key)
	if err := form.err(); err != nil {
		return err
	}
	if _, err := s.store.AddAlias(c.Request().Context(), tokenOf(c), kind, alias, key); err != nil {
		return err
	}
	return s.seeOther(c, "/catalog", url.Values{"kind": {string(kind)}})
}

func (s *Server) postAliasRemovalForm(c echo.Context) error {
	kind, err := s.removeAlias(c, newForm(c))
	if err != nil {
		return err
	}
	return s.seeOther(c, "/catalog", url.Values{"kind": {string(kind)}})
}
