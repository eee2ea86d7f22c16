package main

import (
	"bytes"
	"image/png"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"paretoboard/server/browsertest"
)

func TestAnswerJourneys(t *testing.T) {
	t.Parallel()
	browser, address := browsertest.Start(t), browsertest.Delay(t, startDemo(t), networkDelay)
	const view = "?model=demo-walrus-640b&workload=8k1k"

	t.Run("reprice the ranking", func(t *testing.T) {
		tab := browser.Open(t, browsertest.Desktop, address+"/ranking"+view)
		const leader = `document.querySelector(".leader .series-name").textContent`
		tab.Await(leader + `.startsWith("GB300")`)
		tab.Click("#overrides summary")
		tab.Type(`[name="price.h200"][type=number]`, "0.01"+kb.Enter)
		tab.Await(leader + `.startsWith("H200") && location.search.includes("price.h200=0.01")`)

		tab.Click("a[download]")
		if file := tab.Downloaded("paretoboard-synthetic-ranking.csv"); !bytes.Contains(file, []byte("\n1,demo-walrus-640b,8k1k,h200,")) {
			t.Errorf("the CSV doesn't rank the H200 first:\n%s", file)
		}
		tab.Click("[data-png]")
		if _, err := png.Decode(bytes.NewReader(tab.Downloaded("paretoboard-synthetic-ranking-demo-walrus-640b-8k1k.png"))); err != nil {
			t.Error(err)
		}
		browsertest.Eval[chromedp.Void](tab, `history.back()`)
		tab.Await(leader + `.startsWith("GB300")`)
	})

	t.Run("unfold the controls on a phone", func(t *testing.T) {
		tab := browser.Open(t, browsertest.Phone, address+"/ranking"+view)
		const shownFields = `[...document.querySelectorAll(".filters .field")].filter((field) => field.checkVisibility()).map((field) => field.id).join()`
		tab.Await(shownFields + ` === "model-0,workload-field,interactivity-field" && document.querySelector("h1").offsetTop < innerHeight / 3`)
		tab.Click("#fold summary")
		tab.Click("#limits summary")
		tab.Type(`[name="max.ttft_p99_s"]`, "2"+kb.Enter)
		tab.Await(`location.search.includes("max.ttft_p99_s=2") && document.querySelector("#fold").open`)
		// A field that is set stays in view.
		tab.Click("#fold summary")
		tab.Await(shownFields + ` === "model-0,workload-field,interactivity-field,limits"`)
	})

	t.Run("follow a step of the history", func(t *testing.T) {
		tab := browser.Open(t, browsertest.Desktop, address+"/history"+view+"&group=series")
		tab.Click(".gains .series-name")
		tab.Await(`document.querySelectorAll(".gains tbody tr").length === 1 && document.querySelector(".steps")`)
		const step = ".series > a:nth-of-type(2) use"
		tab.Hover(step)
		tab.Await(tooltipText + `?.includes("New image")`)
		tab.Click(step)
		tab.Await(`location.pathname.includes("/runs/")`)
	})
}
