package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

func (s *Server) getModelsPage(c echo.Context, snapshot *store.Snapshot) error {
	q := newQuery(c)
	selection := s.selection(c, q, snapshot)
	overview, err := s.overview(c.Request().Context(), q, snapshot, selection.Filter)
	if err != nil {
		return err
	}
	page := web.Models{Inquiry: inquiryOf(selection, overview.Terms, snapshot), Overviews: overview.Models}
	return render(c, pageStatus(selection, len(overview.Models) > 0), page.Page())
}

func (s *Server) getModelPage(c echo.Context, snapshot *store.Snapshot) error {
	name, err := pathParam(c, "key")
	if err != nil {
		return err
	}
	ctx, q, key := c.Request().Context(), newQuery(c), snapshot.Catalog.Key(model.DimModel, name)
	selection := s.selection(c, q, snapshot)
	selection.Filter.Models, selection.Frame = []string{key}, selection.Without("model")
	overview, err := s.overview(ctx, q, snapshot, selection.Filter)
	if err != nil {
		return err
	}
	archived, err := snapshot.ArchivedRecipes(ctx, key)
	if err != nil {
		return err
	}
	// A successor may be named before it has results, and its link must lead somewhere.
	named := slices.ContainsFunc(snapshot.Deprecations, func(d model.Deprecation) bool { return d.Model == key || d.Successor == key })
	if key == "" || !named && len(archived) == 0 && !snapshot.Knows(model.DimModel, key) {
		return model.Errorf(model.NotFound, "there is no model %q here: the page of all models lists those that have results", name)
	}
	page := web.Model{
		Inquiry: inquiryOf(selection, overview.Terms, snapshot), Key: key, Overviews: overview.Models, Archived: archived,
		Today: model.DayOf(s.config.Now()),
	}
	return render(c, http.StatusOK, page.Page())
}

func (s *Server) postDeprecationForm(c echo.Context) error {
	key, err := pathParam(c, "key")
	if err != nil {
		return err
	}
	form := newForm(c)
	stated := model.Deprecation{
		Model: key, Workload: form.text("workload"), Precision: form.text("precision"),
		Date: model.Day(form.text("date")), Reason: form.text("reason"), Successor: form.text("successor"),
	}
	if err := form.err(); err != nil {
		return err
	}
	if _, err := s.deprecate(c, stated); err != nil {
		return err
	}
	return s.seeOther(c, web.ModelPath(key), nil)
}

// postUndeprecationForm takes the whole scope from the form, as a model's page also lists the deprecations of workloads.
func (s *Server) postUndeprecationForm(c echo.Context) error {
	key, err := pathParam(c, "key")
	if err != nil {
		return err
	}
	form := newForm(c)
	scope := model.Deprecation{Model: form.text("model"), Workload: form.text("workload"), Precision: form.text("precision")}
	if err := form.err(); err != nil {
		return err
	}
	if err := s.store.Undeprecate(c.Request().Context(), tokenOf(c), scope); err != nil {
		return err
	}
	return s.seeOther(c, web.ModelPath(key), nil)
}
