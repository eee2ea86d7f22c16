package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/quality"
)

// Ranking is the page that says what is cheapest at a target, and its image.
type Ranking struct {
	TargetPage
	Options  analysis.RankOptions
	Rankings []analysis.Ranking
	Accuracy quality.Board
}

// rankingParameters are the page's own.
var rankingParameters = []string{"max_ttft_s", "demand", "demand_unit"}

var demandUnitNames = map[analysis.DemandUnit]string{
	analysis.TotalTokens:  "input + output tok/s",
	analysis.OutputTokens: "output tok/s",
	analysis.Concurrency:  "requests at once",
}

func (r Ranking) title() string {
	title := r.Heading() + " at " + r.target()
	if r.Options.MaxTTFT > 0 {
		title += ", p99 TTFT ≤ " + asTyped(r.Options.MaxTTFT) + " s"
	}
	return title
}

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
	return caveatsOf(&e.Estimate, newestOf(ranking.Entries))
}

func (r Ranking) extent() string {
	entries := analysis.Entries(r.Rankings)
	reaching := slices.DeleteFunc(slices.Clone(entries), func(e *analysis.Entry) bool { return !e.Reaches() })
	return fmt.Sprintf("Reached by %d of %s, %s.", len(reaching), number.Count(len(entries), "series"), r.dated(newestOf(entries)))
}

// chartOf links to the chart of one series, with its rivals a click away in the legend.
func (r Ranking) chartOf(s model.Series) string {
	return r.within(analysis.ModelWorkload{Model: s.Model, Workload: s.Workload}).With("only", SeriesID(s)).To("/")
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
	if e.Reason == analysis.TooSlow && e.LeftOut.OverTTFTCap+e.LeftOut.NoTTFT > 0 {
		return r.whyNot(&e.Estimate) + " within the TTFT cap"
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
		{e.LeftOut.OverTTFTCap, "over the TTFT cap"}, {e.LeftOut.NoTTFT, "with no p99 TTFT"}, {e.LeftOut.NoMetrics, "with no TPOT or throughput"},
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

func (r Ranking) demand() string {
	return number.Fixed(r.Options.Demand.Amount, len(decimalsOf(r.Options.Demand.Amount))) + " " + demandUnitNames[r.Options.Demand.Unit]
}

func decimalsOf(value float64) string {
	_, decimals, _ := strings.Cut(asTyped(value), ".")
	return decimals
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
	if r.Options.MaxTTFT > 0 {
		notes = append(notes, "Points whose p99 TTFT is over the cap, or unknown, are left out before the frontier is taken.")
	}
	return append(notes, PricesNote(r.Frame, r.Pricing)+" GPUs are taken as never idle.")
}

func (r Ranking) tableNotes() []string {
	notes := []string{
		"Break-even is the price at which a series would tie with the leader. Best measured is its point of the highest throughput that meets the target.",
	}
	if slices.ContainsFunc(r.Rankings, func(ranking analysis.Ranking) bool { return r.withCaveats(ranking, ranking.Entries) != nil }) {
		notes = append(notes, caveatsNote)
	}
	if slices.ContainsFunc(analysis.Entries(r.Rankings), func(e *analysis.Entry) bool { return e.LeftOut.Total() > 0 }) {
		notes = append(notes, "3/5 after a name means that three of its five points count. The others fail the TTFT cap or lack a metric.")
	}
	if r.Options.Demand.Amount > 0 {
		notes = append(notes, "A fleet is whole replicas of the best measured layout at its measured load, never of the estimate. "+
			"It has no headroom for peaks or failures, and its cost includes what stands idle.")
	}
	return notes
}
