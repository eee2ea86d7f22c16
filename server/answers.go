package server

import (
	"context"
	"io"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/store"
)

// answer is a ranking, a history or an overview, which the API gives both as JSON and as CSV.
type answer interface {
	JSON() any
	Write(w io.Writer, format export.Format) error
}

// answerer reads the rest of a question from the query, and answers it for the series of a filter.
// Pages call the same ones as the API.
type answerer[Answer answer] func(context.Context, *query, *store.Snapshot, model.Filter) (Answer, error)

func (ask answerer[Answer]) answer(c echo.Context, snapshot *store.Snapshot) (Answer, error) {
	q := newQuery(c)
	return ask(c.Request().Context(), q, snapshot, q.filter(snapshot.Catalog))
}

func answerAsJSON[Answer answer](ask answerer[Answer]) readHandler {
	return func(c echo.Context, snapshot *store.Snapshot) error {
		a, err := ask.answer(c, snapshot)
		if err != nil {
			return err
		}
		return sendJSON(c, a.JSON())
	}
}

// answerAsCSV gives a file to download. name says what it holds.
func answerAsCSV[Answer answer](s *Server, name string, ask answerer[Answer]) readHandler {
	return func(c echo.Context, snapshot *store.Snapshot) error {
		a, err := ask.answer(c, snapshot)
		if err != nil {
			return err
		}
		s.attach(c, name, export.CSV)
		return a.Write(c.Response(), export.CSV)
	}
}

// terms reads the target and the prices.
func (s *Server) terms(q *query, snapshot *store.Snapshot, filter model.Filter) export.Terms {
	return export.Terms{
		Target: q.positive("interactivity", analysis.DefaultTarget), AsOf: filter.AsOf,
		View: export.View{Pricing: q.pricing(snapshot.Reference), Deprecations: snapshot.Deprecations, Synthetic: s.config.Synthetic},
	}
}

// maxDemand is more tokens a second than the world serves.
const maxDemand = 1e10

func (s *Server) ranking(ctx context.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (export.Ranking, error) {
	terms := s.terms(q, snapshot, filter)
	var units []string
	for _, unit := range analysis.DemandUnits {
		units = append(units, string(unit))
	}
	question := analysis.RankOptions{
		Target: terms.Target, Pricing: terms.Pricing, MaxTTFT: q.positive("max_ttft_s", 0),
		Demand: analysis.Demand{Amount: q.positive("demand", 0), Unit: analysis.DemandUnit(q.choice("demand_unit", units...))},
	}
	if question.Demand.Amount > maxDemand {
		q.fail("demand", "is over the limit of %.0f: it counts tokens a second, or requests at once", maxDemand)
	}
	if err := q.err(); err != nil {
		return export.Ranking{}, err
	}
	curves, err := snapshot.Curves(ctx, filter)
	if err != nil {
		return export.Ranking{}, err
	}
	accuracy, err := s.accuracyOf(ctx, snapshot, filter)
	return export.Ranking{Terms: terms, Question: question, Rankings: analysis.Rank(curves, question), Accuracy: accuracy}, err
}

func (s *Server) history(ctx context.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (export.History, error) {
	terms := s.terms(q, snapshot, filter)
	if err := q.err(); err != nil {
		return export.History{}, err
	}
	outlines, err := snapshot.History(ctx, filter)
	return export.History{Terms: terms, Histories: analysis.Histories(outlines, terms.Target, terms.Pricing)}, err
}

func (s *Server) overview(ctx context.Context, q *query, snapshot *store.Snapshot, filter model.Filter) (export.Overview, error) {
	terms := s.terms(q, snapshot, filter)
	if err := q.err(); err != nil {
		return export.Overview{}, err
	}
	outlines, err := snapshot.Outlines(ctx, filter)
	models := analysis.Overview(outlines, terms.Target, terms.Pricing, snapshot.Deprecations)
	return export.Overview{Terms: terms, Catalog: snapshot.Catalog, Models: models}, err
}
