package web

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/quality"
)

// Ranking is the page that says what is cheapest at a target, and its image.
type Ranking struct {
	Inquiry
	Question analysis.Question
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
	if r.Question.MaxTTFT > 0 {
		title += ", p99 TTFT ≤ " + typed(r.Question.MaxTTFT) + " s"
	}
	return title
}

func (r Ranking) entries() []*analysis.Entry {
	var entries []*analysis.Entry
	for _, ranking := range r.Rankings {
		entries = append(entries, ranking.Entries...)
	}
	return entries
}

func (r Ranking) ranked() []model.Series {
	var series []model.Series
	for _, entry := range r.entries() {
		series = append(series, entry.Series)
	}
	return series
}

func (r Ranking) newest() time.Time {
	return slices.MaxFunc(r.entries(), func(a, b *analysis.Entry) int { return a.Run.Compare(b.Run) }).Run.Date
}

func (r Ranking) extent() string {
	entries := r.entries()
	reaching := slices.DeleteFunc(slices.Clone(entries), func(e *analysis.Entry) bool { return !e.Reaches() })
	return fmt.Sprintf("Reached by %d of %s, %s.", len(reaching), number.Count(len(entries), "series"), r.dated(r.newest()))
}

// runnerUp is the cheapest entry on other hardware than the leader's, or nil.
func runnerUp(ranking analysis.Ranking) *analysis.Entry {
	for _, entry := range ranking.Entries {
		if entry.Rank > 0 && entry.Series.Hardware != ranking.Leader.Series.Hardware {
			return entry
		}
	}
	return nil
}

// unproven reports whether an estimate is over twice what any point was seen to give at the target.
func unproven(e *analysis.Entry) bool { return e.Best != nil && e.Throughput > 2*e.Best.Y }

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

// barPanel is the bars of one metric, best first.
type barPanel struct {
	metric *model.Metric
	bars   []rankingBar
}

type rankingBar struct {
	*analysis.Entry
	// hardware and software are the two halves of the series' label.
	hardware, software string
	// value is the number or, with a length of 0, the reason why there is none.
	value  string
	length float64
}

// barredEntries are all the entries of a ranking, or the best of each GPU where they would be a crowd. One price and
// one power serve all the series of a GPU, so its best is the same by every metric.
func barredEntries(ranking analysis.Ranking) []*analysis.Entry {
	if len(ranking.Entries) <= crowded {
		return ranking.Entries
	}
	return bestOfEachGPU(ranking.Entries, func(e *analysis.Entry) model.Series { return e.Series })
}

func (r Ranking) panels(ranking analysis.Ranking) []barPanel {
	var panels []barPanel
	for _, metric := range estimateMetrics {
		entries := slices.Clone(barredEntries(ranking))
		value := func(e *analysis.Entry) float64 {
			v, _ := e.Of(metric)
			return v
		}
		if metric.Better == model.Higher {
			slices.SortStableFunc(entries, func(a, b *analysis.Entry) int { return cmp.Compare(value(b), value(a)) })
		}
		longest := value(slices.MaxFunc(entries, func(a, b *analysis.Entry) int { return cmp.Compare(value(a), value(b)) }))

		panel := barPanel{metric: metric}
		for _, e := range entries {
			bar := rankingBar{Entry: e, hardware: r.Names(catalog.Hardware, e.Series.Hardware), value: r.lacking(&e.Estimate, metric)}
			bar.software = strings.TrimPrefix(r.Catalog.Label(e.Series), bar.hardware)
			if value(e) > 0 {
				bar.value, bar.length = estimated(&e.Estimate, metric), value(e)/longest
			}
			panel.bars = append(panel.bars, bar)
		}
		panels = append(panels, panel)
	}
	return panels
}

func (p barPanel) heading() (title, unit string) {
	switch p.metric {
	case model.CostTotal:
		return "Cost", "$ per million tokens, lower is better"
	case model.TotalThroughput:
		return "Throughput", "tok/s per GPU"
	default:
		return "Power efficiency", "tok/s per all-in MW"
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
	return number.Fixed(r.Question.Demand.Amount, len(decimalsOf(r.Question.Demand.Amount))) + " " + demandUnitNames[r.Question.Demand.Unit]
}

func decimalsOf(value float64) string {
	_, decimals, _ := strings.Cut(typed(value), ".")
	return decimals
}

// barNotes say how to read the bars, and tableNotes the rest of the table.
func (r Ranking) barNotes() []string {
	notes := []string{r.targetNote()}
	if r.Question.MaxTTFT > 0 {
		notes = append(notes, "Points whose p99 TTFT is over the cap, or unknown, are left out before the frontier is taken.")
	}
	return append(notes, PricesNote(r.Frame, r.Pricing)+" GPUs are taken as never idle.")
}

func (r Ranking) tableNotes() []string {
	notes := []string{
		"Break-even is the price at which a series would tie with the leader.",
		"Best measured is the point of the highest throughput that meets the target.",
	}
	if slices.ContainsFunc(r.entries(), unproven) {
		notes = append(notes, "It is amber where it gives under half the estimate: the sweep has a wide gap there, so measure before relying on it.")
	}
	if slices.ContainsFunc(r.entries(), func(e *analysis.Entry) bool { return e.LeftOut.Total() > 0 }) {
		notes = append(notes, "3/5 after a name means that three of its five points count. The others fail the TTFT cap or lack a metric.")
	}
	if r.Question.Demand.Amount > 0 {
		notes = append(notes, "A fleet is whole replicas of the best measured layout at its measured load, never of the estimate. "+
			"It has no headroom for peaks or failures, and its cost includes what stands idle.")
	}
	return notes
}

// The measures of the standalone image, in pixels.
const (
	barGutter     = 36
	barPanelWidth = (SheetWidth - 2*barGutter) / 3
	barWidth      = barPanelWidth - 72
	barPitch      = 38
	barPanelHead  = 34
	barTitleRoom  = 30
	barText       = 12
)

// barBlock is the place of a ranking's panels on the standalone image.
type barBlock struct {
	// title is empty where the image has only this block.
	title  string
	top    int
	panels []barPanel
}

func (r Ranking) sheet() (Sheet, []barBlock) {
	sheet := Sheet{Title: r.title(), Subtitle: r.extent(), Notes: slices.Concat(r.deprecationNotes(r.ranked()), []string{estimateNote}, r.barNotes())}
	var blocks []barBlock
	reduced := false
	for _, ranking := range r.Rankings {
		block := barBlock{panels: r.panels(ranking)}
		if len(r.Rankings) > 1 {
			block.title, sheet.Height = r.contestName(ranking.Contest), sheet.Height+barTitleRoom
		}
		block.top = sheet.Height
		sheet.Height += barPanelHead + barPitch*len(block.panels[0].bars)
		reduced = reduced || len(block.panels[0].bars) < len(ranking.Entries)
		blocks = append(blocks, block)
	}
	if reduced {
		sheet.Subtitle += " The bars show the best series of each GPU."
	}
	return sheet, blocks
}
