package main

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"paretoboard/server"
	"paretoboard/server/browsertest"
	"paretoboard/server/servertest"
)

func TestUploadJourney(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	content := strings.NewReplacer("hardware,", "", "h200,", "").Replace(twoPoints)
	file := filepath.Join(t.TempDir(), "sweep.csv")
	writeFile(t, file, content)

	for name, journey := range map[string]struct {
		screen   browsertest.Screen
		giveFile func(*browsertest.Tab)
	}{
		"dropped": {browsertest.Desktop, func(tab *browsertest.Tab) {
			browsertest.Eval[bool](tab, fmt.Sprintf(`{
				const dataTransfer = new DataTransfer();
				dataTransfer.items.add(new File([%q], "sweep.csv"));
				document.querySelector("h1").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}))
			}`, content))
		}},
		"chosen without script": {noScript, func(tab *browsertest.Tab) {
			tab.Do(chromedp.SetUploadFiles("input[type=file]", []string{file}))
			tab.Click("#upload-review button")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := servertest.Start(t, server.Config{Private: true, BaseURL: &url.URL{Scheme: "http", Host: "127.0.0.1", Path: "/board"}})
			wantCharted := func(want int) {
				t.Helper()
				if got := len(s.Get("/api/v1/results.csv").Want(http.StatusOK).CSV()); got != want {
					t.Fatalf("%d results are charted, want %d", got, want)
				}
			}
			tab := browser.Open(t, journey.screen, browsertest.Delay(t, s.URL, networkDelay)+"/board/upload")
			tab.Type("[name=token]", servertest.AdminToken+kb.Enter)
			tab.Await(`document.querySelector("#upload-form") && document.cookie === ""`)

			journey.giveFile(tab)
			tab.Await(`[...document.querySelectorAll("#upload-asked input")].map((input) => input.name).join() === "hardware"`)
			tab.Type("[name=hardware]", "b200"+kb.Enter)
			tab.Await(`document.querySelector("#upload-review .facts")?.innerText.includes("B200")`)
			wantCharted(0)

			tab.Click("[name=confirm]")
			tab.Await(`document.querySelector("#upload-change")?.innerText.includes("2 added")`)
			wantCharted(2)

			tab.Click("#uploads button[popovertarget]")
			tab.Click(".confirmation button.danger")
			tab.Await(`document.querySelector("#upload-change")?.innerText.includes("withdrawn")`)
			wantCharted(0)
		})
	}
}
