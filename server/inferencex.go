package server

import (
	"bufio"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"paretoboard/internal/analysis"
	"paretoboard/internal/catalog"
	"paretoboard/internal/curve"
	"paretoboard/internal/model"
	"paretoboard/internal/quality"
	"paretoboard/server/inferencex"
	"paretoboard/store"
)

// rowSource reads its parameters, and then gives the rows of a JSON array one at a time.
type rowSource func(ctx context.Context, q *query, snapshot *store.Snapshot, emit func(row any) error) error

func (s *Server) shapes() inferencex.Shapes { return inferencex.Shapes{Synthetic: s.config.Synthetic} }

// streamRows makes a route of a source. Nothing is written before its first row, so an error until then gets its status.
func (s *Server) streamRows(gate gate, source rowSource) echo.HandlerFunc {
	return func(c echo.Context) error {
		return s.stream(c, gate, func(c echo.Context, snapshot *store.Snapshot) error {
			const bufferSize = 64 << 10
			c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
			out, separator := bufio.NewWriterSize(c.Response(), bufferSize), ""
			_ = out.WriteByte('[') // a failed write fails all later ones, and the flush
			err := source(c.Request().Context(), newQuery(c), snapshot, func(row any) error {
				if c.Request().Method == http.MethodHead {
					return errPageFull
				}
				_, _ = out.WriteString(separator)
				separator = ",\n"
				return json.MarshalWrite(out, row, json.Deterministic(true))
			})
			if err != nil && !errors.Is(err, errPageFull) {
				return err
			}
			_, _ = out.WriteString("]\n")
			return out.Flush()
		})
	}
}

func (q *query) models(names *catalog.Catalog) (keys []string) {
	for _, name := range q.list("model") {
		keys = append(keys, names.Key(model.DimModel, name))
	}
	return keys
}

func (s *Server) inferenceXBenchmarks(ctx context.Context, q *query, snapshot *store.Snapshot, emit func(any) error) error {
	filter := model.Filter{Models: q.models(snapshot.Catalog), AsOf: q.asOf("date")}
	if err := q.err(); err != nil {
		return err
	}
	return snapshot.Results(ctx, store.Listing{Filter: filter}, func(_ []*model.Result, current *curve.Curve) error {
		return emitEach(emit, current.Points, func(p curve.Standing) any { return s.shapes().Benchmark(p.Result) })
	})
}

func (s *Server) inferenceXHistory(ctx context.Context, q *query, snapshot *store.Snapshot, emit func(any) error) error {
	const longest = 999_999_999
	filter := model.Filter{Models: q.models(snapshot.Catalog)}
	switch isl, osl := q.count("isl", 0, longest), q.count("osl", 0, longest); {
	case isl > 0 && osl > 0:
		filter.Workloads = []string{snapshot.Catalog.Key(model.DimWorkload, model.Workload(isl, osl))}
	case isl > 0 || osl > 0:
		q.fail("isl and osl", "go together: give both, or neither for every workload")
	}
	if err := q.err(); err != nil {
		return err
	}
	return snapshot.Results(ctx, store.Listing{Filter: filter, All: true}, func(results []*model.Result, _ *curve.Curve) error {
		return emitEach(emit, publishedStandings(results), func(p curve.Standing) any { return s.shapes().History(p.Result) })
	})
}

// publishedStandings picks what stands in each published run, among results of one series that are in the order of their runs.
func publishedStandings(results []*model.Result) (standings []curve.Standing) {
	for len(results) > 0 {
		run := results[0].Run
		end := slices.IndexFunc(results, func(r *model.Result) bool { return r.Run.ID != run.ID })
		if end < 0 {
			end = len(results)
		}
		if run.Status == model.Published {
			standings = append(standings, curve.Resolve(results[:end])...)
		}
		results = results[end:]
	}
	return standings
}

func (s *Server) inferenceXAvailability(ctx context.Context, q *query, snapshot *store.Snapshot, emit func(any) error) error {
	if err := q.err(); err != nil {
		return err
	}
	days, err := snapshot.SeriesDays(ctx, "")
	if err != nil {
		return err
	}
	return emitEach(emit, days, func(d store.SeriesDay) any {
		return inferencex.Availability{Config: s.shapes().Config(d.Series), Date: d.Day}
	})
}

func (s *Server) inferenceXEvaluations(ctx context.Context, q *query, snapshot *store.Snapshot, emit func(any) error) error {
	if err := q.err(); err != nil {
		return err
	}
	evals, err := snapshot.Evals(ctx, model.Filter{})
	if err != nil {
		return err
	}
	evals = quality.Published(evals)
	slices.SortStableFunc(evals, func(a, b *model.Eval) int { return b.Date.Compare(a.Date) })
	return emitEach(emit, evals, func(e *model.Eval) any { return s.shapes().Evaluation(e) })
}

func (s *Server) inferenceXReliability(ctx context.Context, q *query, snapshot *store.Snapshot, emit func(any) error) error {
	if err := q.err(); err != nil {
		return err
	}
	counts, err := snapshot.JobCounts(ctx, model.Filter{})
	if err != nil {
		return err
	}
	slices.Reverse(counts)
	return emitEach(emit, counts, func(count model.JobCount) any { return s.shapes().Reliability(count) })
}

func emitEach[Item any](emit func(any) error, items []Item, shape func(Item) any) error {
	for _, item := range items {
		if err := emit(shape(item)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Server) getInferenceXWorkflows(c echo.Context, snapshot *store.Snapshot) error {
	ctx, q := c.Request().Context(), newQuery(c)
	day, err := model.ParseDay(q.text("date"))
	if err != nil {
		q.fail("date", "%v", err)
	}
	if err := q.err(); err != nil {
		return err
	}
	runs, err := snapshot.PublishedOn(ctx, day)
	if err != nil {
		return err
	}
	days, err := snapshot.SeriesDays(ctx, day)
	if err != nil {
		return err
	}
	var ids []string
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	changelog, err := snapshot.Changelog(ctx, ids...)
	if err != nil {
		return err
	}
	var info inferencex.WorkflowInfo
	for _, run := range runs {
		info.Runs = append(info.Runs, inferencex.WorkflowOf(run.Run, run.Attempt))
		for _, entry := range analysis.EntriesOf(run.Run, changelog) {
			info.Changelogs = append(info.Changelogs, inferencex.ChangelogOf(run.Run, entry))
		}
	}
	for _, d := range days {
		info.Configs = append(info.Configs, s.shapes().Config(d.Series))
	}
	return sendJSON(c, info)
}
