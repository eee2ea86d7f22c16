// Package browsertest drives a real Chromium through the pages of a test's server. Its methods fail the test on any
// error, and so does an error in a page's console.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"paretoboard/internal/prerequisite"
)

// patience bounds each step. It is long because the race detector and a busy machine slow everything tenfold.
const patience = time.Minute

// Browser is a running Chromium.
type Browser struct {
	ctx       context.Context
	downloads string
}

// Start starts a browser, which stops when the test ends. It skips the test where there is none.
func Start(t *testing.T) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(prerequisite.Program(t, "chromium", "chromium-browser", "google-chrome")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	b := &Browser{downloads: t.TempDir()}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	t.Cleanup(func() { stop(); stopAllocator() })
	b.ctx = ctx

	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads})
	if err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	return b
}

// Screen is what a tab shows its pages on.
type Screen struct {
	Width, Height         int64
	Touch, Dark, NoScript bool
}

// The usual screens.
var (
	Desktop = Screen{Width: 1440, Height: 900}
	Phone   = Screen{Width: 390, Height: 844, Touch: true, Dark: true}
)

// Tab is a tab of a browser.
type Tab struct {
	t         *testing.T
	ctx       context.Context
	downloads string
}

// Open opens a URL in a new tab, which closes when the test ends.
func (b *Browser) Open(t *testing.T, screen Screen, url string) *Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	tab, console, read := &Tab{t: t, ctx: ctx, downloads: b.downloads}, chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range console {
			// Chromium also logs a page's own status, and pages that explain a 404 are meant to have it.
			ownStatus := message.Source == "network" && !strings.Contains(message.URL, "/assets/") && strings.Contains(message.Text, "status of 4")
			if err == nil && !ownStatus && (message.Type == "error" || message.IsException()) {
				t.Errorf("the console has an error: %s", message)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); <-read })

	scheme, device := "light", []chromedp.EmulateViewportOption{}
	if screen.Dark {
		scheme = "dark"
	}
	if screen.Touch {
		device = append(device, chromedp.EmulateTouch, chromedp.EmulateMobile)
	}
	tab.Do(chromedp.EmulateViewport(screen.Width, screen.Height, device...), chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		if _, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
			return err
		}
		_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: screen.NoScript})
		return err
	}), chromedp.Navigate(url))
	return tab
}

// In returns the tab as one that reports to a subtest. A new tab costs more than a new page in an old one.
func (tab *Tab) In(t *testing.T) *Tab { return &Tab{t: t, ctx: tab.ctx, downloads: tab.downloads} }

// Do runs some actions.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		tab.t.Fatal(err)
	}
}

// Eval gives the value of a JavaScript expression, or of the promise that it makes.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		tab.t.Fatalf("%.200s: %v", expression, err)
	}
	return value
}

// Await waits until a JavaScript condition holds and the page is at rest. It outlasts a navigation.
func (tab *Tab) Await(condition string) {
	tab.t.Helper()
	expression := `document.readyState === "complete" && !document.querySelector("[aria-busy]") && Boolean(` + condition + `)`
	tab.poll(condition, func(ctx context.Context) bool {
		holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool](expression))
		return err == nil && holds
	})
}

func (tab *Tab) poll(what string, done func(context.Context) bool) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	for !done(ctx) {
		select {
		case <-ctx.Done():
			tab.t.Fatalf("gave up at %s waiting for %s", Eval[string](tab, "location.href"), what)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Middle scrolls the first element of a selector into view, and gives the place of its middle.
func (tab *Tab) Middle(selector string) (x, y float64) {
	tab.t.Helper()
	place := Eval[[2]float64](tab, fmt.Sprintf(`{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "nearest"});
		const box = element.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2]
	}`, selector))
	return place[0], place[1]
}

// Hover moves the mouse over the first element of a selector.
func (tab *Tab) Hover(selector string) {
	tab.t.Helper()
	x, y := tab.Middle(selector)
	tab.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
}

// Click moves the mouse over the first element of a selector, and clicks.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.Hover(selector)
	tab.Do(chromedp.MouseClickXY(tab.Middle(selector)))
}

// Type focuses the first element of a selector, and presses some keys.
func (tab *Tab) Type(selector, keys string) {
	tab.t.Helper()
	Eval[chromedp.Void](tab, fmt.Sprintf(`document.querySelector(%q).focus()`, selector))
	tab.Do(chromedp.KeyEvent(keys))
}

// Downloaded waits for the browser to save a file of this name, and returns its content.
func (tab *Tab) Downloaded(name string) (content []byte) {
	tab.t.Helper()
	tab.poll("the download of "+name, func(context.Context) bool {
		content, _ = os.ReadFile(filepath.Join(tab.downloads, name)) // it has another name until it is whole
		return len(content) > 0
	})
	return content
}
