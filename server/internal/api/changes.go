package api

import (
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/transport"
)

// AcceptParams are the parameters of [Handlers.AcceptChange].
type AcceptParams struct {
	report.ChangeParams
	Reason string `json:"reason" doc:"Why the change is intended."`
}

// Example implements [params.JSONBody].
func (AcceptParams) Example() string { return `{"reason": "The price of a safer kernel"}` }

// Check implements [params.Checker].
func (p *AcceptParams) Check(checks *model.Checks) {
	checks.Required("reason", p.Reason)
	checks.Prose("reason", p.Reason)
	p.Reason = strings.TrimSpace(p.Reason)
}

// AcceptChange says that a change is intended.
func (h *Handlers) AcceptChange(c echo.Context, p AcceptParams) (*model.Change, error) {
	return onlyChange(h.Store.AcceptChanges(c.Request().Context(), transport.Actor(c), []string{p.ID}, p.Reason))
}

// ReopenChange undoes the acceptance of a change.
func (h *Handlers) ReopenChange(c echo.Context, p report.ChangeParams) (*model.Change, error) {
	return onlyChange(h.Store.ReopenChanges(c.Request().Context(), transport.Actor(c), []string{p.ID}))
}

func onlyChange(changes []*model.Change, err error) (*model.Change, error) {
	if err != nil {
		return nil, err
	}
	return changes[0], nil
}
