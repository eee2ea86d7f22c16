// Package browsertest drives a real browser through the pages of a test's server. Its methods fail the test on any
// error, and so does an error in Chromium's console.
package browsertest

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"paretoboard/internal/prerequisite"
)

// shared is the one Chromium of a test binary.
var shared struct {
	once sync.Once
	ctx  context.Context
	stop func()
}

// Browser is a profile of Chromium, with cookies and downloads of its own.
type Browser struct {
	profile   chromedp.ContextOption
	downloads string
}

// Start makes a profile, and starts Chromium if no test has. It skips the test where there is none.
// TestMain should call [Stop].
func Start(t *testing.T) *Browser {
	t.Helper()
	program := prerequisite.Program(t, "chromium", "chromium-browser", "google-chrome")
	shared.once.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, stop := chromedp.NewContext(allocator)
		shared.ctx, shared.stop = ctx, func() { stop(); stopAllocator() }
		_ = chromedp.Do(ctx) // this starts it, and the call below reports a failure to each test
	})

	profile, err := chromedp.CallBrowser(shared.ctx, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	b := &Browser{chromedp.WithExistingBrowserContext(profile.BrowserContextID), t.TempDir()}
	_, err = chromedp.CallBrowser(shared.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads, BrowserContextID: profile.BrowserContextID,
	})
	if err != nil {
		t.Fatalf("allow downloads: %v", err)
	}
	return b
}

// Stop ends Chromium, if a test has started it.
func Stop() {
	if shared.stop != nil {
		shared.stop()
	}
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

// Open opens a URL in a new tab, which closes when the test ends.
func (b *Browser) Open(t *testing.T, screen Screen, url string) *Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(shared.ctx, b.profile)
	tab, console, read := &Tab{t: t, ctx: ctx, driver: chromium{}, downloads: b.downloads}, chromedp.Console(ctx), make(chan struct{})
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
		// Otherwise the tabs of parallel tests take the focus from each other.
		if _, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}); err != nil {
			return err
		}
		_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: screen.NoScript})
		return err
	}))
	tab.Go(url)
	return tab
}

// Do runs some actions, in Chromium only.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	tab.step("chromedp", func(ctx context.Context) error { return chromedp.Do(ctx, actions...) })
}

// chromium drives the tab of the context that it is given.
type chromium struct{}

func (chromium) navigate(ctx context.Context, url string) error {
	return chromedp.Do(ctx, chromedp.Navigate(url))
}

func (chromium) evaluate(ctx context.Context, expression string) ([]byte, error) {
	return chromedp.Run(ctx, chromedp.Evaluate[[]byte](expression, chromedp.EvalAwaitPromise))
}

func (chromium) hover(ctx context.Context, x, y float64) error {
	return chromedp.Do(ctx, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
}

func (chromium) click(ctx context.Context, x, y float64) error {
	return chromedp.Do(ctx, chromedp.MouseClickXY(x, y))
}

func (chromium) press(ctx context.Context, keys string) error {
	return chromedp.Do(ctx, chromedp.KeyEvent(keys))
}
