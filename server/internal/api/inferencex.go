package api

import (
	"bufio"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/inferencex"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/store"
)

// rowSource reads its parameters, and then gives the rows of a JSON array one at a time.
type rowSource func(ctx context.Context, q *params.Query, src report.Source, emit func(row any) error) error

func (h *Handlers) shapes() inferencex.Shapes { return inferencex.Shapes{Synthetic: h.Site.Synthetic} }

var errHeadOnly = errors.New("the request wants no body")

// JSONArray makes a handler of a source. Nothing is written before its first row, so an error until then gets its status.
func JSONArray(source rowSource) transport.ReadHandler {
	return func(c echo.Context, src report.Source) error {
		const bufferSize = 64 << 10
		c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
		out, separator := bufio.NewWriterSize(c.Response(), bufferSize), ""
		_ = out.WriteByte('[') // a failed write fails all later ones, and the flush
		err := source(c.Request().Context(), params.FromURL(c), src, func(row any) error {
			if c.Request().Method == http.MethodHead {
				return errHeadOnly
			}
			_, _ = out.WriteString(separator)
			separator = ",\n"
			return json.MarshalWrite(out, row, json.Deterministic(true))
		})
		if err != nil && !errors.Is(err, errHeadOnly) {
			return err
		}
		_, _ = out.WriteString("]\n")
		return out.Flush()
	}
}

// InferenceXAvailability gives the days on which each series was measured.
func (h *Handlers) InferenceXAvailability(ctx context.Context, q *params.Query, src report.Source, emit func(any) error) error {
	if err := q.Err(); err != nil {
		return err
	}
	days, err := src.SeriesDays(ctx, "")
	if err != nil {
		return err
	}
	return emitEach(emit, days, func(d store.SeriesDay) any {
		return inferencex.Availability{Config: h.shapes().Config(d.Series), Date: d.Day}
	})
}

// InferenceXEvaluations gives the published evals, newest first.
func (h *Handlers) InferenceXEvaluations(ctx context.Context, q *params.Query, src report.Source, emit func(any) error) error {
	if err := q.Err(); err != nil {
		return err
	}
	return src.VisitEvals(ctx, store.EvalListing{NewestFirst: true}, func(e *model.Eval) error { return emit(h.shapes().Evaluation(e)) })
}

// InferenceXReliability gives the job counts, newest first.
func (h *Handlers) InferenceXReliability(ctx context.Context, q *params.Query, src report.Source, emit func(any) error) error {
	if err := q.Err(); err != nil {
		return err
	}
	counts, err := src.JobCounts(ctx, model.Filter{})
	if err != nil {
		return err
	}
	slices.Reverse(counts)
	return emitEach(emit, counts, func(count model.JobCount) any { return h.shapes().Reliability(count) })
}

func emitEach[Item any](emit func(any) error, items []Item, shape func(Item) any) error {
	for _, item := range items {
		if err := emit(shape(item)); err != nil {
			return err
		}
	}
	return nil
}
