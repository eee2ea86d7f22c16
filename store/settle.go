package store

import (
	"bytes"
	"context"
	_ "embed"
	"maps"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// tally is what a run has in a series, whatever the runs around it have.
type tally struct {
	results, failed int
	own             curve.Summary
}

func tallyOf(rows []*resultRow, workload string) tally {
	t := tally{results: len(rows)}
	recipeIDs := map[model.Recipe]int32{}
	for _, row := range rows {
		recipeIDs[row.Recipe] = row.recipe
		if row.Failed && !row.Withdrawn {
			t.failed++
		}
	}
	t.own = curve.Summarize(curve.Resolve(plain(rows)), workload, func(r model.Recipe) int32 { return recipeIDs[r] })
	return t
}

// retally reads the results of some curves again, a few curves at a time. A key may be repeated.
func (w *writer) retally(ctx context.Context, keys []curveKey) (map[curveKey]tally, error) {
	const curvesAtOnce = 500
	tallies := map[curveKey]tally{}
	for _, key := range keys {
		tallies[key] = tally{}
	}
	for some := range slices.Chunk(slices.Collect(maps.Keys(tallies)), curvesAtOnce) {
		byCurve, err := w.resultsOf(ctx, some)
		if err != nil {
			return nil, err
		}
		for _, key := range some {
			tallies[key] = tallyOf(byCurve[key], w.seriesByID[key.series].Workload)
		}
	}
	return tallies, nil
}

// settle makes the table curves true again, after the results of some curves changed to these tallies, and the date,
// status or mode of some runs changed. It returns the curves of those tallies and runs.
//
// In each series it reads only the curves that the change can reach: from the one before it to the next that replaces.
func (w *writer) settle(ctx context.Context, tallies map[curveKey]tally, changedRuns ...int32) ([]*curveRow, error) {
	tallies, err := w.withCurvesOf(ctx, tallies, changedRuns)
	if err != nil || len(tallies) == 0 {
		return nil, err
	}
	keys := slices.Collect(maps.Keys(tallies))
	outdated, err := w.takeCurves(ctx, keys)
	if err != nil {
		return nil, err
	}
	if err := w.loadRuns(ctx, column(keys, func(k curveKey) int32 { return k.run })); err != nil {
		return nil, err
	}
	var fresh []*curveRow
	for key, t := range tallies {
		if t.results > 0 {
			fresh = append(fresh, newCurveRow(key, t, w.runs[key.run]))
		}
	}

	spans := spansOf(slices.Concat(outdated, fresh))
	neighbours, err := w.neighbours(ctx, spans)
	if err != nil {
		return nil, err
	}
	reached := slices.DeleteFunc(slices.Concat(fresh, neighbours), func(c *curveRow) bool { return !c.charted })
	slices.SortFunc(reached, compareCurveRows)
	affected := refold(reached, neighbours, spans)
	if _, err := w.takeCurves(ctx, column(affected, func(c *curveRow) curveKey { return c.curveKey })); err != nil {
		return nil, err
	}
	rows := slices.Concat(fresh, affected)
	slices.SortFunc(rows, compareCurveRows)
	if err := w.insertCurves(ctx, rows); err != nil {
		return nil, err
	}
	return fresh, w.markLatest(ctx, reached, spans)
}

// withCurvesOf adds the stored tallies of some runs to the changed ones.
func (w *writer) withCurvesOf(ctx context.Context, changed map[curveKey]tally, runIDs []int32) (map[curveKey]tally, error) {
	if len(runIDs) == 0 {
		return changed, nil
	}
	rows, err := w.curvesOfRuns(ctx, runIDs...)
	tallies := map[curveKey]tally{}
	for _, c := range rows {
		tallies[c.curveKey] = tally{results: c.results, failed: c.failed, own: c.ownMarks()}
	}
	maps.Copy(tallies, changed)
	return tallies, err
}

func newCurveRow(key curveKey, t tally, run *runRow) *curveRow {
	return &curveRow{
		curveKey: key, results: t.results, failed: t.failed, own: len(t.own), summary: t.own,
		charted: run.Status == model.Published && len(t.own) > 0, appends: run.Mode == model.Append, position: run.position(),
	}
}

func compareCurveRows(a, b *curveRow) int {
	if a.series != b.series {
		return int(a.series - b.series)
	}
	return bytes.Compare(a.position, b.position)
}

// span holds the first and the last position at which a series' charted curves changed.
type span struct{ first, last []byte }

func spansOf(changed []*curveRow) map[int32]span {
	spans := map[int32]span{}
	for _, c := range changed {
		if !c.charted {
			continue
		}
		s, seen := spans[c.series]
		if !seen || bytes.Compare(c.position, s.first) < 0 {
			s.first = c.position
		}
		if !seen || bytes.Compare(c.position, s.last) > 0 {
			s.last = c.position
		}
		spans[c.series] = s
	}
	return spans
}

//go:embed sql/neighbours.sql
var neighboursSQL string

func (w *writer) neighbours(ctx context.Context, spans map[int32]span) ([]*curveRow, error) {
	ids := slices.Collect(maps.Keys(spans))
	return w.queryCurves(ctx, `SELECT `+curveColumns+` FROM (`+neighboursSQL+`) AS c`, ids,
		column(ids, func(id int32) []byte { return spans[id].first }),
		column(ids, func(id int32) []byte { return spans[id].last }))
}

// markLatest keeps series.latest true, given the charted curves that the changes reached, in order.
// Where one of them lies after its series' span, the latest curve is as it was.
func (w *writer) markLatest(ctx context.Context, reached []*curveRow, spans map[int32]span) error {
	latest := make(map[int32][]byte, len(spans))
	for _, c := range reached {
		latest[c.series] = c.position
	}
	var ids []int32
	for id, span := range spans {
		if bytes.Compare(latest[id], span.last) <= 0 {
			ids = append(ids, id)
			w.keepsReference = w.keepsReference && w.seriesByID[id].charted == (latest[id] != nil)
		}
	}
	return w.exec(ctx, "note the latest curves", `
		UPDATE series SET latest = found.latest FROM unnest($1::integer[], $2::bytea[]) AS found (id, latest)
		WHERE series.id = ANY($1) AND series.id = found.id AND series.latest IS DISTINCT FROM found.latest`,
		ids, column(ids, func(id int32) []byte { return latest[id] }))
}

// refold carries each series' curve through the charted curves that the changes reached, in order, and judges every step.
// It returns those of them that are neighbours and came out different.
func refold(reached, neighbours []*curveRow, spans map[int32]span) (affected []*curveRow) {
	stored := make(map[*curveRow]curveRow, len(neighbours))
	for _, c := range neighbours {
		stored[c] = *c
	}
	for i, c := range reached {
		if bytes.Compare(c.position, spans[c.series].first) < 0 {
			continue // the curve before the change, from which the fold starts
		}
		base := &curveRow{}
		if i > 0 && reached[i-1].series == c.series {
			base = reached[i-1]
		}
		c.follow(base)
		if was, ok := stored[c]; ok && (was.judgement != c.judgement || !slices.Equal(was.summary, c.summary)) {
			affected = append(affected, c)
		}
	}
	return affected
}

// follow makes c the curve that comes after base, which is empty before the first.
func (c *curveRow) follow(base *curveRow) {
	mode := model.Replace
	if c.appends {
		mode = model.Append
	}
	c.summary = base.summary.Then(c.ownMarks(), mode)
	comparison := frontier.Compare(base.summary.Points(), c.summary.Points(), frontier.DefaultThreshold)
	if len(base.summary) == 0 {
		comparison.Verdict = frontier.New
	}
	c.judgement = judgement{baseRun: base.run, verdict: comparison.Verdict, change: comparison.Change, narrowed: comparison.Narrowed}
}
