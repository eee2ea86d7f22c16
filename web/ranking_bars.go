package web

import (
	"cmp"
	"slices"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
)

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
	// low and high are the ends of its interval, on the scale of length. They are equal where it has none.
	low, high float64
}

// entriesWithBars are all the entries of a ranking, or the best of each GPU where they would be a crowd. One price and
// one power serve all the series of a GPU, so its best is the same by every metric.
func entriesWithBars(ranking analysis.Ranking) []*analysis.Entry {
	if len(ranking.Entries) <= maxDefaultSeries {
		return ranking.Entries
	}
	return slices.DeleteFunc(slices.Clone(ranking.Entries), func(e *analysis.Entry) bool { return !e.BestOfGPU })
}

func (r Ranking) panels(ranking analysis.Ranking) []barPanel {
	var panels []barPanel
	for _, metric := range []*model.Metric{model.CostTotal, model.TotalThroughput, model.TotalPerMW} {
		entries := slices.Clone(entriesWithBars(ranking))
		value := func(e *analysis.Entry) float64 {
			v, _ := e.Of(metric)
			return v
		}
		if metric.Better == model.Higher {
			slices.SortStableFunc(entries, func(a, b *analysis.Entry) int { return cmp.Compare(value(b), value(a)) })
		}
		longest := 0.0
		for _, e := range entries {
			_, high, _ := e.Interval(metric)
			longest = max(longest, value(e), high)
		}

		panel := barPanel{metric: metric}
		for _, e := range entries {
			bar := rankingBar{Entry: e, value: whyMissing(&e.Estimate, metric, r.Target)}
			bar.hardware, bar.software = r.splitLabel(e.Series, r.Catalog.Label(e.Series))
			if value(e) > 0 {
				bar.value, bar.length = present.Estimate(&e.Estimate, metric), value(e)/longest
				low, high, _ := e.Interval(metric)
				bar.low, bar.high = low/longest, high/longest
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
	title string
	top   int
	// answers are lines of text above the panels.
	answers []string
	panels  []barPanel
}

// barEstimateNote explains the whiskers too, where the rule makes any.
func (r Ranking) barEstimateNote() string {
	if r.Rule == frontier.None {
		return r.estimateNote()
	}
	return r.estimateNote() + " A whisker holds an estimate 9 times in 10."
}

func (b barBlock) answerRoom() int {
	if len(b.answers) == 0 {
		return 0
	}
	return sheetRow*len(b.answers) + sheetRow/2
}

// sheetNotes has every warning of the page, since the image is read away from it.
func (r Ranking) sheetNotes() []string {
	notes := r.deprecationNotes(r.ranked())
	for _, a := range r.Accuracy.Of(r.ranked()).Flagged() {
		notes = append(notes, r.lowAccuracy(a))
	}
	var withCaveats []string
	for _, ranking := range r.Rankings {
		if names := r.withCaveats(ranking, entriesWithBars(ranking)); names != nil {
			withCaveats = append(withCaveats, "Caveats for "+r.modelWorkloadName(ranking.ModelWorkload)+": "+strings.Join(names, "; ")+".")
		}
	}
	if withCaveats != nil {
		withCaveats = append(withCaveats, caveatsNote)
	}
	if r.Sizing.Asked() {
		notes = append(notes, fleetNote)
	}
	return slices.Concat(notes, withCaveats, []string{r.barEstimateNote()}, r.barNotes())
}

func (r Ranking) sheet() (Sheet, []barBlock) {
	sheet := Sheet{Title: r.title(), Subtitle: r.subtitle(), Notes: r.sheetNotes()}
	var blocks []barBlock
	reduced := false
	for _, ranking := range r.Rankings {
		block := barBlock{panels: r.panels(ranking)}
		if len(r.Rankings) > 1 {
			block.title, sheet.Height = r.modelWorkloadName(ranking.ModelWorkload), sheet.Height+barTitleRoom
		}
		if text := r.tooClose(ranking); text != "" {
			block.answers = append(block.answers, r.Catalog.Label(ranking.Leader.Series)+" is the cheapest. "+text)
		}
		if e := ranking.BestFleet; e != nil {
			block.answers = append(block.answers, r.fleetLead(e), present.Fleet(e.Fleet)+".")
		} else if r.Sizing.Asked() {
			block.answers = append(block.answers, r.noFleet())
		}
		block.top = sheet.Height
		sheet.Height += block.answerRoom()
		sheet.Height += barPanelHead + barPitch*len(block.panels[0].bars)
		reduced = reduced || len(block.panels[0].bars) < len(ranking.Entries)
		blocks = append(blocks, block)
	}
	if reduced {
		sheet.Subtitle += " The bars show the best series of each GPU."
	}
	return sheet, blocks
}
