package pages

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/web"
)

// Recipes is the page of the winning recipes of a model.
func (h *Handlers) Recipes(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	selection, err := h.selectionWithDefaults(c, q, src)
	if err != nil {
		return err
	}
	recipes, err := params.Run(q, src, report.GetRecipes)
	if err != nil {
		return err
	}
	return render(c, pageStatus(selection, selection.Any()), web.Recipes{Selection: selection, Recipes: recipes}.Page())
}

// Effects is the page of what each setting did.
func (h *Handlers) Effects(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	selection, run := h.selection(c, q, src), q.Text("run")
	if run == "" {
		selection = selection.WithDefaultModel()
		q.SetFilter(selection.Filter)
	}
	effects, err := params.Run(q, src, report.GetEffects)
	if err != nil {
		return err
	}
	return render(c, pageStatus(selection, run != "" || selection.Any()), web.Effects{Selection: selection, Effects: effects, Run: run}.Page())
}
