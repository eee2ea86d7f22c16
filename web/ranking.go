package web

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
	"paretoboard/internal/quality"
)

// Ranking is the page that says what is cheapest at a target, and its image.
type Ranking struct {
	TargetPage
	Sizing   analysis.Sizing
	Rankings []analysis.Ranking
	Accuracy quality.Board
}

// rankingParameters are the page's own.
var rankingParameters = []string{"demand", "demand_unit", "headroom", "gpus", "megawatts"}

func (r Ranking) title() string { return r.Heading() + " at " + r.target(r.Target) + r.withinBounds() }

func (r Ranking) ranked() []model.Series {
	var series []model.Series
	for _, entry := range analysis.Entries(r.Rankings) {
		series = append(series, entry.Series)
	}
	return series
}

func newestOf(entries []*analysis.Entry) time.Time {
	return slices.MaxFunc(entries, func(a, b *analysis.Entry) int { return a.Run.Date.Compare(b.Run.Date) }).Run.Date
}

// caveatsIn judges an entry's age by the others of its ranking.
func caveatsIn(ranking analysis.Ranking, e *analysis.Entry) caveats {
	return caveatsOf(&e.Estimate, ranking.Newest)
}

func (r Ranking) subtitle() string {
	entries := analysis.Entries(r.Rankings)
	reaching := slices.DeleteFunc(slices.Clone(entries), func(e *analysis.Entry) bool { return !e.Reaches() })
	return fmt.Sprintf("Reached by %d of %s, %s.", len(reaching), number.Count(len(entries), "series"), r.dateCaption(newestOf(entries)))
}

// seriesChartLink links to the chart of one series, with the others a click away in the legend.
func (r Ranking) seriesChartLink(s model.Series) string {
	return r.forModelWorkload(analysis.ModelWorkload{Model: s.Model, Workload: s.Workload}).With("only", SeriesID(s)).To("/")
}

func measuredCost(e *analysis.Entry) string {
	if cost, ok := model.CostTotal.Of(&e.Best.Metrics, e.Costs); ok {
		return number.WithUnit(cost, model.CostTotal.Unit)
	}
	return number.Missing
}

func overLeader(e *analysis.Entry) string {
	over, ok := e.OverLeader()
	switch {
	case !ok:
		return number.Missing
	case over >= 1:
		return number.Format(over+1) + "×"
	default:
		return number.Change(over)
	}
}

// whyUnranked says why an entry can't reach the target.
func (r Ranking) whyUnranked(e *analysis.Entry) string {
	if e.Reason == analysis.TooSlow && e.LeftOut.OutOfBounds+e.LeftOut.NoBoundedMetric > 0 {
		return r.whyNot(&e.Estimate) + " within the limits"
	}
	return r.whyNot(&e.Estimate)
}

// leftOut says which of an entry's points took no part, or is empty.
func leftOut(e *analysis.Entry) string {
	var parts []string
	for _, part := range []struct {
		count int
		why   string
	}{
		{e.LeftOut.OutOfBounds, "past a limit"}, {e.LeftOut.NoBoundedMetric, "without a limit's metric"},
		{e.LeftOut.NoMetrics, "with no TPOT or throughput"},
	} {
		if part.count > 0 {
			parts = append(parts, strconv.Itoa(part.count)+" "+part.why)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "Left out: " + strings.Join(parts, ", ")
}

// tooClose says which series may be as cheap as the leader, or is empty.
func (r Ranking) tooClose(ranking analysis.Ranking) string {
	var names []string
	for _, e := range ranking.TooClose {
		names = append(names, r.Catalog.Label(e.Series)+" ("+present.Estimate(&e.Estimate, model.CostTotal)+")")
	}
	if names == nil {
		return ""
	}
	return "Too close to call: " + number.AtMost(names, 3) + " may be as cheap."
}

// fleetLead starts the sentence about a ranking's best fleet, up to its colon. [present.Fleet] ends it.
func (r Ranking) fleetLead(e *analysis.Entry) string {
	if r.Sizing.Demand > 0 {
		return present.Sizing(r.Sizing) + ", the cheapest fleet is " + r.Catalog.Label(e.Series) + ":"
	}
	return present.Sizing(r.Sizing) + ", " + r.Catalog.Label(e.Series) + " serves the most, " +
		servedText(e.Fleet) + " " + present.DemandUnits[r.Sizing.Unit] + ":"
}

func servedText(f *analysis.Fleet) string {
	if f.Serves == math.Trunc(f.Serves) {
		return number.Fixed(f.Serves, 0)
	}
	return number.Format(f.Serves)
}

// noFleet says why a ranking has no best fleet.
func (r Ranking) noFleet() string {
	if r.Sizing.Demand > 0 {
		return present.Sizing(r.Sizing) + ", no fleet can be priced: no point that meets the target has both a price and a rate in that unit."
	}
	return present.Sizing(r.Sizing) + ", no replica that meets the target fits, or has a rate in that unit and a known size."
}

// withCaveats names those of a ranking's entries that have caveats, such as "B200 TRT FP4 (narrowed)".
func (r Ranking) withCaveats(ranking analysis.Ranking, entries []*analysis.Entry) (names []string) {
	for _, e := range entries {
		if tags := caveatsIn(ranking, e).String(); tags != "" {
			names = append(names, r.Catalog.Label(e.Series)+" ("+tags+")")
		}
	}
	return names
}

// barNotes say how to read the bars, and tableNotes the rest of the table.
func (r Ranking) barNotes() []string {
	notes := []string{r.targetNote() + " " + r.tokensNote()}
	if len(r.SLO.Bounds) > 0 {
		notes = append(notes, boundsNote(r.SLO.Bounds))
	}
	return append(notes, PricesNote(r.Frame, r.Pricing)+" GPUs are taken as never idle.")
}

func (r Ranking) tableNotes() []string {
	notes := []string{
		"The small range under an estimate holds it 9 times in 10. A close call is a series whose interval, with the leader's, leaves open which is cheaper.",
		"Break-even is the price at which a series would tie with the leader. Best measured is its point of the highest throughput that meets the target.",
	}
	if slices.ContainsFunc(r.Rankings, func(ranking analysis.Ranking) bool { return r.withCaveats(ranking, ranking.Entries) != nil }) {
		notes = append(notes, caveatsNote)
	}
	if slices.ContainsFunc(analysis.Entries(r.Rankings), func(e *analysis.Entry) bool { return e.LeftOut.Total() > 0 }) {
		notes = append(notes, "3/5 after a name means that three of its five points count. The others miss a limit or lack a metric.")
	}
	if r.Sizing.Asked() {
		notes = append(notes, fleetNote)
	}
	return notes
}

const fleetNote = "A fleet is whole replicas of one measured point at its measured load, never of an estimate: the best for the purpose among all " +
	"that meet the target. It has only the headroom that was asked for, and its cost includes what stands idle."
