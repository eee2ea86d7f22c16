package main

import (
	"bytes"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"paretoboard/server/browsertest"
)

const (
	// topMark is an inner point of the best series, which is drawn last.
	topMark     = ".series:not(:has(~ .series)) > use:nth-of-type(5)"
	countSeries = `document.querySelectorAll(".series").length`
	tooltipText = `document.querySelector(".tooltip")?.innerText`
)

// A journey is a few steps of a visitor, from a page of the demo.
type journey struct {
	name, page string
	screen     browsertest.Screen
	walk       func(*testing.T, *browsertest.Tab)
}

const (
	walrus        = "?model=demo-walrus-640b&workload=8k1k"
	walrusChart   = "/" + walrus
	walrusRanking = "/ranking" + walrus
	// networkDelay is that of every journey, as a visitor is quicker than a real network.
	networkDelay = 150 * time.Millisecond
)

var (
	desktop, phone = browsertest.Desktop, browsertest.Phone
	noScript       = browsertest.Screen{Width: desktop.Width, Height: desktop.Height, NoScript: true}
)

// mainJourneys are walked in Firefox too.
var mainJourneys = []journey{
	{"filter and go back", walrusChart, desktop, filterAndGoBack},
	{"mouse", walrusChart, desktop, pointWithMouse},
	{"type over a date", walrusChart + "&as_of=2027-01-31", desktop, typeOverADate},
	{"type a wrong value", walrusRanking + "&interactivity=80", desktop, typeAWrongValue},
	{"act before the update", walrusRanking, desktop, actBeforeTheUpdate},
	{"click before the update", walrusChart, desktop, clickBeforeTheUpdate},
	{"sign in and be refused", "/models/demo-walrus-640b", desktop, signInAndBeRefused},
}

var otherJourneys = []journey{
	{"change model and date", walrusChart, desktop, changeModelAndDate},
	{"legend", walrusChart, desktop, useLegend},
	{"keyboard", walrusChart, desktop, pointWithKeyboard},
	{"touch", walrusChart, phone, pointWithFinger},
	{"zoom", walrusChart, desktop, zoomInAndOut},
	{"copy and download", walrusChart, desktop, copyAndDownload},
	{"no script", walrusChart, noScript, filterWithoutScript},
	{"keep settings", walrusRanking + "&demand=5000&max.ttft_p99_s=90&price.b200=3.1", desktop, keepSettings},
	{"move From past To", "/comparison" + walrus + "&from=2026-08-01&to=2026-09-01", desktop, moveFromPastTo},
}

func TestJourneys(t *testing.T) {
	t.Parallel()
	address := browsertest.Delay(t, startDemo(t), networkDelay)
	walk := func(t *testing.T, journeys []journey, tabFor func(browsertest.Screen) *browsertest.Tab) {
		for _, j := range journeys {
			tab := tabFor(j.screen)
			t.Run(j.name, func(t *testing.T) {
				tab := tab.In(t)
				tab.Go(address + j.page)
				j.walk(t, tab)
			})
		}
	}
	t.Run("Chromium", func(t *testing.T) {
		t.Parallel()
		browser, tabs := browsertest.Start(t), map[browsertest.Screen]*browsertest.Tab{}
		walk(t, slices.Concat(otherJourneys, mainJourneys), func(screen browsertest.Screen) *browsertest.Tab {
			if tabs[screen] == nil {
				tabs[screen] = browser.Open(t, screen, "about:blank")
			}
			return tabs[screen]
		})
	})
	t.Run("Firefox", func(t *testing.T) {
		t.Parallel()
		tab := browsertest.OpenFirefox(t)
		walk(t, mainJourneys, func(browsertest.Screen) *browsertest.Tab { return tab })
	})
}

func filterAndGoBack(t *testing.T, tab *browsertest.Tab) {
	browsertest.Eval[int](tab, `window.atFirst = `+countSeries) // which a reload would lose
	if gap := browsertest.Eval[float64](tab, `innerHeight - document.querySelector(".plot").getBoundingClientRect().bottom`); gap < 0 || gap > 50 {
		t.Errorf("the chart ends %v px above the end of the screen, which it should fill", gap)
	}
	tab.Click("#hardware-menu summary")
	tab.Click("#hardware-menu [value=b200]")
	tab.Await(`location.search === "?hardware=b200&model=demo-walrus-640b&workload=8k1k"`)
	tab.Await(countSeries + ` < atFirst && !document.querySelector(".series:not(.hw-b200)")`)
	tab.Await(`document.activeElement.matches("#hardware-menu[open] [value=b200]:checked")`)

	tab.Run(`history.back()`)
	tab.Await(countSeries + ` === atFirst && !document.querySelector("#hardware-menu :checked")`)
	tab.Run(`history.forward()`)
	tab.Await(countSeries + ` < atFirst && document.querySelector("#hardware-menu [value=b200]:checked")`)
}

func changeModelAndDate(_ *testing.T, tab *browsertest.Tab) {
	tab.Click("#hardware-menu summary")
	tab.Click("#hardware-menu [value=gb300]")
	tab.Await(`location.search.includes("gb300")`)
	// That model never ran on GB300, so the choice goes.
	tab.Type("#model-0 select", kb.Home)
	tab.Await(`document.querySelector("h1").textContent.includes("Badger") && !location.search.includes("gb300") && ` + countSeries)
	tab.Await(`document.activeElement.matches("#model-0 select") && document.activeElement.value === "demo-badger-60b"`)

	// Day and month are alike, so their order in the browser's locale doesn't matter.
	tab.Type("[name=as_of]", "10102026")
	tab.Await(`location.search.includes("as_of=2026-10-10") && document.querySelector("#extent").textContent.includes("as of 2026-10-10")`)
	tab.Type("[name=y]", kb.ArrowDown)
	tab.Await(`location.search.includes("as_of=2026-10-10") && document.querySelector(".axis-title").textContent.includes("Output throughput")`)
}

func useLegend(_ *testing.T, tab *browsertest.Tab) {
	browsertest.Eval[int](tab, `window.atFirst = `+countSeries)
	tab.Hover(".legend .toggle")
	tab.Await(`document.querySelector(".series.lit").dataset.series === document.querySelector(".legend li").dataset.series`)
	tab.Click(".legend .toggle")
	tab.Await(countSeries + ` === atFirst - 1 && document.activeElement.matches(".legend .off .toggle")`)
	tab.Click(".legend li:nth-child(2) .only")
	tab.Await(countSeries + ` === 1`)
	tab.Click("#show")
	tab.Await(countSeries + ` === atFirst`)
}

func pointWithMouse(t *testing.T, tab *browsertest.Tab) {
	tab.Hover(topMark)
	tab.Await(tooltipText)
	tooltip := browsertest.Eval[string](tab, tooltipText)
	row := browsertest.Eval[[]string](tab, `[...document.getElementById(document.querySelector("`+topMark+`").dataset.row).cells].slice(0, -1).map((c) => c.textContent)`)
	for _, want := range append(row, "Layout", "Concurrency", "Median TTFT", "Cost per million", "Image", "Run") {
		if !strings.Contains(tooltip, want) {
			t.Errorf("the tooltip lacks %q:\n%s", want, tooltip)
		}
	}
	tab.Click(topMark)
	tab.Await(`location.pathname.includes("/results/") && document.querySelector(".figures").textContent.includes("` + row[4] + `")`)
}

func pointWithKeyboard(_ *testing.T, tab *browsertest.Tab) {
	tab.Type(".plot-area", kb.ArrowRight)
	tab.Await(`window.first = ` + tooltipText)
	tab.Press(kb.ArrowRight)
	tab.Await(tooltipText + ` !== first && ` + tooltipText + `.startsWith(first.split("\n")[0])`)
	tab.Press(kb.ArrowDown)
	tab.Await(`!` + tooltipText + `.startsWith(first.split("\n")[0]) && document.querySelector("#announcer").textContent.includes("Concurrency")`)
	tab.Press("+")
	tab.Await(`location.search.includes("zoom=") && document.activeElement.matches(".plot-area")`)
	tab.Press(kb.ArrowRight + kb.Enter)
	tab.Await(`location.pathname.includes("/results/")`)
}

func pointWithFinger(_ *testing.T, tab *browsertest.Tab) {
	tab.Do(chromedp.TapXY(tab.Middle(topMark)))
	tab.Await(tooltipText + `.includes("Concurrency") && !location.pathname.includes("/results/")`)
	tab.Do(chromedp.TapXY(tab.Middle(".tooltip > a")))
	tab.Await(`location.pathname.includes("/results/")`)
}

func zoomInAndOut(_ *testing.T, tab *browsertest.Tab) {
	const countMarks = `document.querySelectorAll(".series use").length`
	browsertest.Eval[int](tab, `window.row = document.querySelector("`+topMark+`").dataset.row, window.atFirst = `+countMarks)
	x, y := tab.Middle(topMark)
	tab.Do(chromedp.DragAndDropXY(x-20, y-20, x+20, y+20))
	// The mark was in the middle of the box, and so is now in the middle of the chart.
	tab.Await(`location.search.includes("zoom=") && ` + countMarks + ` < atFirst &&
		["x", "y"].every((name) => Math.abs(parseFloat(document.querySelector("[data-row=" + row + "]").getAttribute(name)) - 50) < 4)`)
	tab.Click("#unzoom")
	tab.Await(`!location.search.includes("zoom=") && ` + countMarks + ` === atFirst`)
}

func copyAndDownload(t *testing.T, tab *browsertest.Tab) {
	const name = "paretoboard-synthetic-chart-demo-walrus-640b-8k1k"
	tab.Click("a[download]")
	marks := browsertest.Eval[int](tab, `document.querySelectorAll(".series use").length`)
	if rows := bytes.Count(tab.Downloaded(name+".csv"), []byte("\n")) - 1; rows != marks {
		t.Errorf("the CSV has %d rows for %d marks", rows, marks)
	}

	tab.Click("[data-png]")
	picture, err := png.Decode(bytes.NewReader(tab.Downloaded(name + ".png")))
	if err != nil {
		t.Fatal(err)
	}
	colored := 0
	for x := range picture.Bounds().Dx() {
		if r, _, b, _ := picture.At(x, picture.Bounds().Dy()/2).RGBA(); b > r+0x4000 {
			colored++
		}
	}
	if colored == 0 || picture.Bounds().Dx() < 2000 {
		t.Errorf("the PNG is %v, with %d blue pixels across its middle", picture.Bounds(), colored)
	}

	tab.Run(catchClipboard)
	tab.Click("[data-copy]")
	tab.Await(`/^http.*prices=neocloud.*seen=\d/.test(window.copied) && document.querySelector("[data-said=Copied]")`)
}

func filterWithoutScript(_ *testing.T, tab *browsertest.Tab) {
	tab.Click("#hardware-menu summary")
	tab.Click("#hardware-menu [value=b200]")
	tab.Click(".filters button")
	tab.Await(`location.search.includes("hardware=b200") && document.querySelector(".series") && !document.querySelector(".series:not(.hw-b200)")`)
}
