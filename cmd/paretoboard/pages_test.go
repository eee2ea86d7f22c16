package main

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"paretoboard/internal/prerequisite"
	"paretoboard/server"
	"paretoboard/server/browsertest"
	"paretoboard/server/servertest"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// demoPages lists a view of every page. A new page needs a line here.
var demoPages = []string{
	"/",
	"/?model=demo-otter-200b&model=demo-otter2-240b&y=usd_per_m_total_tokens&ghost=2026-07-20&labels=true&spread=true",
	"/?model=no-such-model",
	"/?as_of=no-date",
	"/results/1",
	"/ranking",
	"/ranking?interactivity=150&max_ttft_s=2&demand=100000&price.b200=3",
	"/versus",
	"/matrix?against=h200",
	"/slos",
	"/history",
	"/history?model=demo-otter-200b&hardware=h200&y=usd_per_m_total_tokens",
	"/models",
	"/models/demo-otter-200b",
	"/prices",
	"/runs",
	"/runs/4020",
	"/runs/4031",
	"/comparison",
	"/accuracy?model=demo-badger-60b",
	"/coverage",
	"/coverage/plans",
	"/signin",
	"/upload",
}

// startDemo serves the demo under a path prefix, so that a link which forgets the prefix shows.
func startDemo(t *testing.T) (address string) {
	t.Helper()
	const prefix = "/under/here"
	config := server.Config{Synthetic: true, BaseURL: &url.URL{Scheme: "http", Host: "127.0.0.1", Path: prefix}}
	return servertest.StartOn(t, storetest.Open(t, store.Options{URL: demoURL(t)}), config).URL + prefix
}

// Every page is handed the settings of the others. It must hand them on, and keep them from the API routes that refuse them.
func TestEveryPageCarriesTheSettings(t *testing.T) {
	t.Parallel()
	s := servertest.StartOn(t, storetest.Open(t, store.Options{URL: demoURL(t)}), server.Config{})
	settings := url.Values{"interactivity": {"61"}, "demand": {"5000"}, "max.ttft_p99_s": {"90"}, "price.b200": {"3.1"}, "estimate": {"log"}}
	for _, section := range s.Get("/ranking?model=demo-badger-60b&" + settings.Encode()).HTML().Find(".sections a:not(.topic)").EachIter() {
		page := s.Get(section.AttrOr("href", "")).Want(http.StatusOK).HTML()
		back, _ := url.Parse(page.Find(".sections a[href^='/ranking']").AttrOr("href", ""))
		for name := range settings {
			if back.Query().Get(name) != settings.Get(name) {
				t.Errorf("%s loses %s", section.Text(), name)
			}
		}
		for _, link := range page.Find("main a[href^='/api/']").EachIter() {
			s.Do(http.MethodHead, link.AttrOr("href", ""), nil).Want(http.StatusOK)
		}
	}
}

func TestEveryPageInABrowser(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile(prerequisite.File(t, "PARETOBOARD_AXE"))
	if err != nil {
		t.Fatal(err)
	}
	browser, address := browsertest.Start(t), startDemo(t)
	for name, screen := range map[string]browsertest.Screen{"light desktop": browsertest.Desktop, "dark phone": browsertest.Phone} {
		tab := browser.Open(t, screen, "about:blank")
		for _, page := range demoPages {
			t.Run(name+" "+page, func(t *testing.T) {
				tab := tab.In(t)
				tab.Do(chromedp.Navigate(address + page))
				checkWeight(t, tab, address)
				checkLayout(t, tab, screen)

				browsertest.Eval[chromedp.Void](tab, string(axe))
				// Rows of one table are alike, and checking hundreds takes most of a minute.
				findings := browsertest.Eval[[]string](tab, `axe.run({exclude: ["tbody:nth-of-type(n+3)", "tr:nth-child(n+12)"]}, {resultTypes: ["violations"]})
					.then((report) => report.violations.filter((v) => ["serious", "critical"].includes(v.impact)).map((v) => v.id + ": " + v.nodes[0].html))`)
				if len(findings) > 0 {
					t.Errorf("axe-core finds:\n%s", strings.Join(findings, "\n"))
				}
			})
		}
	}
}

func checkWeight(t *testing.T, tab *browsertest.Tab, address string) {
	t.Helper()
	const mostRequests, mostScript = 6, 30_000
	type resource struct {
		Name            string `json:"name"`
		EncodedBodySize int    `json:"encodedBodySize"`
	}
	resources := browsertest.Eval[[]resource](tab, `performance.getEntriesByType("resource").map((entry) => entry.toJSON())`)
	script := 0
	for _, r := range resources {
		if !strings.HasPrefix(r.Name, address+"/") {
			t.Errorf("the page loads %s", r.Name)
		}
		if strings.HasSuffix(r.Name, ".js") {
			script += r.EncodedBodySize
		}
	}
	if requests := 1 + len(resources); requests > mostRequests || script == 0 || script > mostScript {
		t.Errorf("the page takes %d requests and %d bytes of script, want at most %d and %d", requests, script, mostRequests, mostScript)
	}
}

func checkLayout(t *testing.T, tab *browsertest.Tab, screen browsertest.Screen) {
	t.Helper()
	for fault, expression := range map[string]string{
		"scrolls sideways":            fmt.Sprintf(`document.documentElement.scrollWidth > %d ? ["the page"] : []`, screen.Width),
		"doesn't say it is synthetic": `/synthetic/i.test(document.body.innerText) ? [] : ["the page"]`,
		"links outside its prefix": `[...document.querySelectorAll("[href^='/'], [action^='/']")]
			.map((e) => e.getAttribute("href") ?? e.getAttribute("action")).filter((link) => !link.startsWith("/under/here/"))`,
		"has a table too wide for a desktop": `[...document.querySelectorAll(".scrolling:not(:has(.coverage-grid))")]
			.filter((e) => innerWidth >= 1440 && e.scrollWidth > e.clientWidth).map((e) => e.ariaLabel)`,
		"shifts as it loads": `{
			const observer = new PerformanceObserver(() => {});
			observer.observe({type: "layout-shift", buffered: true});
			observer.takeRecords().map((shift) => String(shift.value))
		}`,
		// The glyphs of a line of text take about three quarters of its box's height.
		"has labels that overlap": `[...document.querySelectorAll(".plot-area")].flatMap((area) => {
			const texts = [...area.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]).filter(([, box]) => box.width);
			const overlap = (a, b) => a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 0.75 * a.height;
			return texts.filter(([, box], i) => texts.slice(0, i).some(([, other]) => overlap(box, other))).map(([text]) => text);
		})`,
	} {
		if found := browsertest.Eval[[]string](tab, expression); len(found) > 0 {
			t.Errorf("the page %s: %q", fault, found)
		}
	}
}
