package api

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

func modelKeys(q *params.Query, names *catalog.Catalog) (keys []string) {
	for _, name := range q.List("model") {
		keys = append(keys, names.Key(model.DimModel, name))
	}
	return keys
}

// InferenceXBenchmarks gives the results that stand at a date.
func (h *Handlers) InferenceXBenchmarks(ctx context.Context, q *params.Query, src report.Source, emit func(any) error) error {
	filter := model.Filter{Models: modelKeys(q, src.Catalog), AsOf: q.AsOf("date")}
	if err := q.Err(); err != nil {
		return err
	}
	return src.Results(ctx, store.Listing{Filter: filter}, func(_ []*model.Result, current *curve.Curve) error {
		return emitEach(emit, current.Points, func(p curve.Standing) any { return h.shapes().Benchmark(p.Result) })
	})
}

// InferenceXHistory gives the results of every published run.
func (h *Handlers) InferenceXHistory(ctx context.Context, q *params.Query, src report.Source, emit func(any) error) error {
	const longest = 999_999_999
	filter := model.Filter{Models: modelKeys(q, src.Catalog)}
	switch isl, osl := q.Count("isl", longest), q.Count("osl", longest); {
	case isl > 0 && osl > 0:
		filter.Workloads = []string{src.Catalog.Key(model.DimWorkload, model.Workload(isl, osl))}
	case isl > 0 || osl > 0:
		q.Fail("isl and osl", "go together: give both, or neither for every workload")
	}
	if err := q.Err(); err != nil {
		return err
	}
	return src.Results(ctx, store.Listing{Filter: filter, All: true}, func(results []*model.Result, _ *curve.Curve) error {
		return emitEach(emit, publishedStandings(results), func(p curve.Standing) any { return h.shapes().History(p.Result) })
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
	evals, err := src.Evals(ctx, model.Filter{})
	if err != nil {
		return err
	}
	evals = quality.Published(evals)
	slices.SortStableFunc(evals, func(a, b *model.Eval) int { return b.Date.Compare(a.Date) })
	return emitEach(emit, evals, func(e *model.Eval) any { return h.shapes().Evaluation(e) })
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

// InferenceXWorkflows gives a day's runs, with their changelogs.
func (h *Handlers) InferenceXWorkflows(c echo.Context, src report.Source) error {
	ctx, q := c.Request().Context(), params.FromURL(c)
	day, err := model.ParseDay(q.Text("date"))
	if err != nil {
		q.Fail("date", "%v", err)
	}
	if err := q.Err(); err != nil {
		return err
	}
	runs, err := src.PublishedOn(ctx, day)
	if err != nil {
		return err
	}
	days, err := src.SeriesDays(ctx, day)
	if err != nil {
		return err
	}
	var ids []string
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	changelog, err := src.Changelog(ctx, ids...)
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
		info.Configs = append(info.Configs, h.shapes().Config(d.Series))
	}
	return transport.JSON(c, info)
}
