package server

import (
	"time"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/coverage"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/store"
)

type coverageSeries struct {
	model.Series
	// Run and Date are those of the current curve, and null where there is none.
	Run     *string                             `json:"run"`
	Date    *time.Time                          `json:"date"`
	Recipes []string                            `json:"recipes"`
	Planned int                                 `json:"planned"`
	Lacking int                                 `json:"lacking"`
	Points  []export.Object[export.CoverageRow] `json:"points"`
	Advice  []coverageAdvice                    `json:"advice"`
	Lines   []string                            `json:"lines"`
}

type coverageAdvice struct {
	Kind        coverage.Kind `json:"kind"`
	Layout      string        `json:"layout"`
	KVOffload   *string       `json:"kv_offload"`
	Concurrency int           `json:"concurrency"`
	Reason      string        `json:"reason"`
}

func (s *Server) getCoverage(c echo.Context, snapshot *store.Snapshot) error {
	filter, err := onlyFilter(c, snapshot)
	if err != nil {
		return err
	}
	grids, err := snapshot.Coverage(c.Request().Context(), filter, coverage.RecentRuns)
	if err != nil {
		return err
	}
	series := make([]coverageSeries, len(grids))
	for i, grid := range grids {
		series[i] = describeGrid(grid)
	}
	return sendJSON(c, map[string]any{"series": series, "synthetic": s.config.Synthetic})
}

func describeGrid(grid *coverage.Grid) coverageSeries {
	tally, advice := coverage.Count(grid), grid.Advise()
	series := coverageSeries{
		Series: grid.Series, Recipes: grid.Recipes(), Planned: tally.Planned, Lacking: tally.Lacking, Lines: grid.Lines(advice),
	}
	if current := grid.Current(); current != nil {
		series.Run, series.Date = &current.Run.ID, &current.Run.Date
	}
	for _, row := range export.CoverageRows(grid) {
		series.Points = append(series.Points, export.CoveragePoints.Object(row))
	}
	for _, a := range advice {
		series.Advice = append(series.Advice, coverageAdvice{a.Kind, a.Row.Layout.String(), model.OrNil(a.Row.KVOffload), a.Concurrency, a.Reason})
	}
	return series
}

func (s *Server) getCoverageCSV(c echo.Context, snapshot *store.Snapshot) error {
	filter, err := onlyFilter(c, snapshot)
	if err != nil {
		return err
	}
	grids, err := snapshot.Coverage(c.Request().Context(), filter, 1)
	if err != nil {
		return err
	}
	s.attach(c, "coverage", export.CSV)
	return export.Coverage(snapshot.Deprecations, s.config.Synthetic).WriteAll(c.Response(), export.CSV, export.CoverageRows(grids...))
}

// getBacktest reads every result of the matching series, so it takes its turn with the exports of everything.
func (s *Server) getBacktest(c echo.Context) error {
	return s.stream(c, s.gates.fullExports, func(c echo.Context, snapshot *store.Snapshot) error {
		filter, err := onlyFilter(c, snapshot)
		if err != nil {
			return err
		}
		backtest, err := snapshot.Backtest(c.Request().Context(), filter)
		if err != nil {
			return err
		}
		return sendJSON(c, struct {
			coverage.Backtest
			Synthetic bool `json:"synthetic"`
		}{backtest, s.config.Synthetic})
	})
}
