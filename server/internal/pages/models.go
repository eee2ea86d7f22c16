package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// Models is the overview of every model and workload.
func (h *Handlers) Models(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	selection := h.selection(c, q, src)
	models, err := params.Run(q, src, report.GetModels)
	if err != nil {
		return err
	}
	page := web.Models{TargetPage: targetPage(selection, models.TargetParams, src), Overviews: models.Overviews}
	return render(c, pageStatus(selection, len(page.Overviews) > 0), page.Page())
}

// Model is the page of one model.
func (h *Handlers) Model(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	name, selection := q.Path("key"), h.selection(c, q, src)
	key := src.Catalog.Key(model.DimModel, name)
	selection.Filter.Models, selection.Frame = []string{key}, selection.Without("model")
	q.SetFilter(selection.Filter)
	models, err := params.Run(q, src, report.GetModels)
	if err != nil {
		return err
	}
	archived, err := report.GetArchivedRecipes(c.Request().Context(), src, name)
	if err != nil {
		return err
	}
	page := web.Model{
		TargetPage: targetPage(selection, models.TargetParams, src), Key: key, Overviews: models.Overviews, Archived: archived, Today: h.Site.Today(),
		AllDeprecations: src.Reference.Deprecations,
	}
	if page.Changes, err = report.GetOpenChanges(c.Request().Context(), src, selection.Filter); err != nil {
		return err
	}
	return render(c, http.StatusOK, page.Page())
}

// deprecationForm deprecates the model in the path.
type deprecationForm struct {
	params.NewDeprecation
	Key string `path:"key"`
}

func (f *deprecationForm) Check(checks *model.Checks) {
	f.Model = f.Key
	f.NewDeprecation.Check(checks)
}

// Deprecate takes the form that deprecates a model.
func (h *Handlers) Deprecate(c echo.Context) error {
	p, err := params.ReadForm[deprecationForm](c)
	if err != nil {
		return err
	}
	if _, err := h.Store.Deprecate(c.Request().Context(), transport.Actor(c), p.Dated(h.Site.Today())); err != nil {
		return err
	}
	return h.Site.Redirect(c, web.ModelPath(p.Key), nil)
}

// Undeprecate takes the whole scope from its form, as a model's page also lists the deprecations of workloads.
func (h *Handlers) Undeprecate(c echo.Context) error {
	p, err := params.ReadForm[struct {
		params.DeprecationScope
		Key string `path:"key"`
	}](c)
	if err != nil {
		return err
	}
	if err := h.Store.Undeprecate(c.Request().Context(), transport.Actor(c), p.Scope()); err != nil {
		return err
	}
	return h.Site.Redirect(c, web.ModelPath(p.Key), nil)
}
