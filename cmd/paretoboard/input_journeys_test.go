package main

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"paretoboard/server/browsertest"
	"paretoboard/server/servertest"
)

const (
	catchClipboard = `navigator.clipboard.writeText = async (text) => { window.copied = text }`
	// holdUpdates keeps the page's updates on their way until releaseUpdates, however slow the test's own steps are.
	holdUpdates = `((fetch, held) => { window.fetch = (...args) => held.then(() => fetch(...args)) })
		(window.fetch.bind(window), new Promise((release) => { window.release = release }))`
	releaseUpdates = `release()`
)

// refusedAt is the condition that a field has some text, and a message that includes some words.
func refusedAt(name, typed, message string) string {
	return fmt.Sprintf(`((field) => field?.value === %q && field.checkVisibility() &&
		document.getElementById(field.getAttribute("aria-describedby")).innerText.includes(%q))(document.querySelector("[name=%s][aria-invalid]"))`,
		typed, message, name)
}

// typedDate is the keys of a day in the browser's own order of day and month, which has the year last.
func typedDate(tab *browsertest.Tab, day string) string {
	return browsertest.Eval[string](tab, fmt.Sprintf(
		`new Date(%q).toLocaleDateString(undefined, {timeZone: "UTC", day: "2-digit", month: "2-digit", year: "numeric"}).replace(/\D/g, "")`, day))
}

func typeOverADate(t *testing.T, tab *browsertest.Tab) {
	tab.Run(`window.updates = 0, document.addEventListener("updated", () => window.updates++), document.querySelector("[name=as_of]").focus()`)
	for _, key := range typedDate(tab, "2026-12-15") {
		tab.Press(string(key))
		tab.Await("true")
	}
	tab.Await(`location.search.includes("as_of=2026-12-15") && document.activeElement.value === "2026-12-15"`)
	if updates := browsertest.Eval[int](tab, "window.updates"); updates != 1 {
		t.Errorf("one date updated the page %d times", updates)
	}

	// A date whose year stays is sent when the visitor leaves it.
	tab.Run(`document.activeElement.blur()`)
	tab.Type("[name=as_of]", "1111")
	tab.Click("h1")
	tab.Await(`location.search.includes("as_of=2026-11-11")`)
}

func typeAWrongValue(_ *testing.T, tab *browsertest.Tab) {
	tab.Replace("[name=interactivity]", "0"+kb.Enter)
	tab.Await(refusedAt("interactivity", "0", "above 0") + ` && document.querySelector(".leader") && location.search.includes("interactivity=80")`)
	tab.Replace("[name=interactivity]", "60"+kb.Enter)
	tab.Await(`location.search.includes("interactivity=60") && !document.querySelector(".field-error, [aria-invalid]")`)

	// The click was meant for a view that there isn't.
	tab.Run(holdUpdates)
	tab.Replace("[name=interactivity]", "0")
	tab.Click(`.sections a[href*="/history"]:not(.topic)`)
	tab.Run(releaseUpdates)
	tab.Await(refusedAt("interactivity", "0", "above 0") + ` && location.pathname.endsWith("/ranking")`)
}

func moveFromPastTo(_ *testing.T, tab *browsertest.Tab) {
	tab.Type("[name=from]", "10102026")
	tab.Await(refusedAt("from", "2026-10-10", "From is after") + ` && document.querySelector("#verdicts")`)
	tab.Type("[name=to]", "11112026")
	tab.Await(`location.search.includes("from=2026-10-10") && location.search.includes("to=2026-11-11") && !document.querySelector(".field-error")`)
}

func actBeforeTheUpdate(t *testing.T, tab *browsertest.Tab) {
	typeAndClick := func(target, selector string) {
		tab.Run(holdUpdates)
		tab.Replace("[name=interactivity]", target)
		tab.Click(selector)
		tab.Run(releaseUpdates)
	}
	tab.Run(catchClipboard)
	typeAndClick("61", "a[data-copy]")
	tab.Await(`window.copied?.includes("interactivity=61")`)

	typeAndClick("62.5", "a[download]")
	if file := tab.Downloaded("paretoboard-synthetic-ranking.csv"); !bytes.Contains(file, []byte(",62.5,")) {
		t.Errorf("the CSV is not of the target that was typed:\n%s", file)
	}

	typeAndClick("63", `.sections a[href*="/history"]:not(.topic)`)
	tab.Await(`location.pathname.endsWith("/history") && document.querySelector("[name=interactivity]").value === "63"`)
}

func clickBeforeTheUpdate(_ *testing.T, tab *browsertest.Tab) {
	tab.Run(`window.atFirst = ` + countSeries + `, ` + holdUpdates)
	for n := 1; n <= 3; n++ {
		tab.Click(fmt.Sprintf(".legend li:nth-child(%d) .toggle", n))
	}
	tab.Click("[name=labels][type=checkbox]")
	tab.Click("[name=spread][type=checkbox]")
	tab.Run(releaseUpdates)
	tab.Await(countSeries + ` === atFirst - 3 && /labels=true.*spread=true/.test(location.search) && document.querySelector("[name=spread]:checked")`)

	// A menu closes when Tab leaves it.
	tab.Click("#hardware-menu summary")
	tab.Type("#hardware-menu label:last-of-type input", kb.Tab)
	tab.Await(`!document.querySelector(".menu[open]")`)
}

func keepSettings(_ *testing.T, tab *browsertest.Tab) {
	goTo := func(section, path string) {
		tab.Run(fmt.Sprintf(`[...document.querySelectorAll(".sections a:not(.topic)")].find((link) => link.textContent.trim() === %q).click()`, section))
		tab.Await(fmt.Sprintf(`location.pathname.endsWith(%q)`, path))
	}
	goTo("Runs", "/runs")
	goTo("Chart", "/here/")
	const drawn = `[...document.querySelectorAll(".series")].map((series) => series.dataset.series).sort().join()`
	tab.Click(".legend .toggle")
	tab.Await(`location.search.includes("hide=") && (window.before = ` + drawn + `)`)
	tab.Type("select[name=x]", kb.ArrowDown)
	tab.Await(`/[?&]x=/.test(location.search) && before === ` + drawn)
	tab.Type(".plot-area", "+")
	tab.Await(`location.search.includes("zoom=")`)
	tab.Type("select[name=prices]", kb.ArrowDown)
	tab.Await(`/prices=.*zoom=/.test(location.search) && document.querySelector("a[href*='/results/']").search.includes("price.b200=3.1")`)
	goTo("Ranking", "/ranking")
	tab.Await(`["demand=5000", "max.ttft_p99_s=90", "price.b200=3.1"].every((setting) => location.search.includes(setting))`)
}

func signInAndBeRefused(_ *testing.T, tab *browsertest.Tab) {
	tab.Click(`.masthead a[href*="/signin"]`)
	tab.Await(`document.querySelector("[name=token]")`)
	tab.Type("[name=token]", servertest.AdminToken+kb.Enter)
	tab.Await(`document.querySelector("form.deprecate")`)

	tab.Type(".deprecate [name=reason]", "Too slow")
	tab.Type(".deprecate [name=successor]", "demo-walrus-640b")
	tab.Click(".deprecate button")
	tab.Await(refusedAt("successor", "demo-walrus-640b", "the deprecated model itself") + ` && document.activeElement.name === "successor" &&
		document.querySelector(".deprecate [name=reason]").value === "Too slow" && location.pathname.endsWith("/models/demo-walrus-640b")`)
}
