package pages

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
	"paretoboard/internal/report"
	"paretoboard/server/internal/api"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// Changes is the list of changes.
func (h *Handlers) Changes(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	selection, p := h.selection(c, q, src), params.Decode[report.ChangeBoardParams](q, src)
	if err := q.Err(); err != nil {
		return err
	}
	board, err := report.GetChangeBoard(c.Request().Context(), src, p)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, web.ChangesView{Selection: selection, ChangeBoard: board, Params: p}.Page())
}

// Change is the page of one change.
func (h *Handlers) Change(c echo.Context, src report.Source) error {
	change, err := params.Run(params.FromURL(c), src, report.GetChange)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, web.ChangePage(h.frame(c, src), analysis.ChangeGroup{&change}))
}

// ChangeFeed is the changes as an Atom feed.
func (h *Handlers) ChangeFeed(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	selection := h.selection(c, q, src)
	groups, err := params.Run(q, src, report.GetChangeFeed)
	if err != nil {
		return err
	}
	body, err := web.ChangeFeed(selection, groups)
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, "application/atom+xml; charset=utf-8", body)
}

// AcceptChanges takes the form that accepts the changes of a row.
func (h *Handlers) AcceptChanges(c echo.Context) error {
	form := params.FromForm(c)
	p := api.AcceptParams{Reason: form.Text("reason")}
	p.Check(&form.Checks)
	return h.editChanges(c, form, func(ids []string) ([]*model.Change, error) {
		return h.Store.AcceptChanges(c.Request().Context(), transport.Actor(c), ids, p.Reason)
	})
}

// ReopenChanges takes the form that undoes their acceptance.
func (h *Handlers) ReopenChanges(c echo.Context) error {
	return h.editChanges(c, params.FromForm(c), func(ids []string) ([]*model.Change, error) {
		return h.Store.ReopenChanges(c.Request().Context(), transport.Actor(c), ids)
	})
}

// editChanges edits the changes that a form names, and goes to a page that shows them in any state.
func (h *Handlers) editChanges(c echo.Context, form *params.Query, edit func(ids []string) ([]*model.Change, error)) error {
	ids := strings.Fields(form.Text("id"))
	if len(ids) == 0 {
		form.Fail("id", "is missing: name a change")
	}
	if err := form.Err(); err != nil {
		return err
	}
	changes, err := edit(ids)
	switch {
	case err != nil:
		return err
	case len(changes) == 1:
		return h.Site.Redirect(c, present.ChangePath(changes[0].ID), nil)
	default:
		return h.Site.Redirect(c, "/changes", url.Values{"run": {changes[0].Run}, "state": {report.AllStates}})
	}
}
