package api

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/analysis"
	"paretoboard/internal/catalog"
	"paretoboard/internal/curve"
	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/inferencex"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/store"
)

// modelKeys reads the models. A display name of InferenceX's may stand for several, where any other name is one model's.
func modelKeys(q *params.Query, names *catalog.Catalog) (keys []string) {
	for _, name := range q.List("model") {
		keys = append(keys, names.Key(model.DimModel, name))
		for display, covered := range model.InferenceXModels {
			for _, key := range covered {
				if strings.EqualFold(name, display) {
					keys = append(keys, names.Key(model.DimModel, key))
				}
			}
		}
	}
	return keys
}

// benchmarkType reads the parameter of that name, and returns whether it lets a workload through.
func benchmarkType(q *params.Query) func(workload string) bool {
	wanted := q.OptionalChoice("benchmarkType", inferencex.SingleTurn, inferencex.AgenticTraces)
	return func(workload string) bool {
		return wanted == "" || (wanted == inferencex.AgenticTraces) == (workload == model.Agentic)
	}
}

// InferenceXBenchmarks gives the results that stand at a date, or after a run.
func (h *Handlers) InferenceXBenchmarks(ctx context.Context, q *params.Query, src report.Source, emit func(any) error) error {
	filter := model.Filter{Models: modelKeys(q, src.Catalog), AsOf: q.AsOf("date")}
	exact, runID, exactRun := q.Flag("exact") && !filter.AsOf.IsZero(), q.Text("runId"), q.Flag("exactRun")
	wantsType, strictPower := benchmarkType(q), q.OptionalChoice("powerValid", "strictv2") != ""
	if exactRun && runID == "" {
		q.Fail("exactRun", "needs runId")
	}
	if err := q.Err(); err != nil {
		return err
	}
	day := model.DayOf(filter.AsOf)
	emitCurve := func(c *curve.Curve) error {
		if exact && !exactRun && model.DayOf(c.Run.Date) != day || !wantsType(c.Series.Workload) {
			return nil
		}
		points := c.Points
		if strictPower {
			points = slices.DeleteFunc(slices.Clone(points), func(p curve.Standing) bool { return !inferencex.HasStrictPower(p.Result) })
		}
		return emitEach(emit, points, func(p curve.Standing) any { return h.shapes().Benchmark(p.Result) })
	}

	// A run's own curves come first, as a later run of the same date may have replaced them.
	ofRun := map[model.Series]bool{}
	if runID != "" {
		run, err := src.Run(ctx, runID)
		if missing, ok := errors.AsType[*model.Error](err); ok && missing.Kind == model.NotFound || err == nil && run.Status != model.Published {
			return nil
		} else if err != nil {
			return err
		}
		pairs, err := src.RunPairs(ctx, runID, "", model.Filter{Models: filter.Models})
		if err != nil {
			return err
		}
		slices.SortFunc(pairs, func(a, b analysis.Pair) int { return a.Series.Compare(b.Series) })
		for _, pair := range pairs {
			ofRun[pair.Series] = len(pair.Head.Points) > 0
			if err := emitCurve(pair.Head); err != nil {
				return err
			}
		}
		if filter.AsOf = run.Date; exactRun {
			return nil
		}
	}
	return src.Results(ctx, store.Listing{Filter: filter}, func(_ []*model.Result, current *curve.Curve) error {
		if ofRun[current.Series] {
			return nil
		}
		return emitCurve(current)
	})
}

// InferenceXHistory gives the results of every published run.
func (h *Handlers) InferenceXHistory(ctx context.Context, q *params.Query, src report.Source, emit func(any) error) error {
	const longest = 999_999_999
	filter, wantsType := model.Filter{Models: modelKeys(q, src.Catalog)}, benchmarkType(q)
	switch isl, osl := q.Count("isl", longest), q.Count("osl", longest); {
	case !wantsType(""): // an agentic workload has no lengths
		filter.Workloads = []string{model.Agentic}
	case isl > 0 && osl > 0:
		filter.Workloads = []string{src.Catalog.Key(model.DimWorkload, model.Workload(isl, osl))}
	case isl > 0 || osl > 0:
		q.Fail("isl and osl", "go together: give both, or neither for every workload")
	}
	if err := q.Err(); err != nil {
		return err
	}
	return src.Results(ctx, store.Listing{Filter: filter, All: true}, func(results []*model.Result, _ *curve.Curve) error {
		standings := slices.DeleteFunc(publishedStandings(results), func(p curve.Standing) bool { return !wantsType(p.Series.Workload) })
		return emitEach(emit, standings, func(p curve.Standing) any { return h.shapes().History(p.Result) })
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

// InferenceXWorkflows gives a day's runs, with their changelogs and the series that they measured.
func (h *Handlers) InferenceXWorkflows(c echo.Context, src report.Source) error {
	ctx, q := c.Request().Context(), params.FromURL(c)
	day, err := model.ParseDay(q.Text("date"))
	if err != nil {
		q.Fail("date", "%v", err)
	}
	wantsType := benchmarkType(q)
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
		configs := len(info.RunConfigs)
		for _, d := range days {
			if slices.Contains(d.Runs, run.ID) && wantsType(d.Series.Workload) {
				info.RunConfigs = append(info.RunConfigs, h.shapes().RunConfig(run.Run, d.Series))
			}
		}
		if len(info.RunConfigs) == configs && !wantsType("") {
			continue // it has nothing agentic
		}
		info.Runs = append(info.Runs, inferencex.WorkflowOf(run.Run, run.Attempt))
		for _, entry := range analysis.EntriesOf(run.Run, changelog) {
			info.Changelogs = append(info.Changelogs, inferencex.ChangelogOf(run.Run, entry))
		}
	}
	for _, d := range days {
		if wantsType(d.Series.Workload) {
			info.Configs = append(info.Configs, h.shapes().Config(d.Series))
		}
	}
	return transport.JSON(c, info)
}
