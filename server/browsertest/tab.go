package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// patience bounds each step. It is long because the race detector and a busy machine slow everything tenfold.
const patience = time.Minute

// A driver works one tab of a browser. Keys are those of chromedp's package kb.
type driver interface {
	navigate(ctx context.Context, url string) error
	// evaluate returns the JSON of an expression's value, which may be empty where it has none.
	evaluate(ctx context.Context, expression string) ([]byte, error)
	hover(ctx context.Context, x, y float64) error
	click(ctx context.Context, x, y float64) error
	press(ctx context.Context, keys string) error
}

// Tab is a tab of a browser.
type Tab struct {
	t         *testing.T
	ctx       context.Context
	driver    driver
	downloads string
}

// In returns the tab as one that reports to a subtest. A new tab costs more than a new page in an old one.
func (tab *Tab) In(t *testing.T) *Tab {
	other := *tab
	other.t = t
	return &other
}

func (tab *Tab) step(what string, do func(context.Context) error) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	if err := do(ctx); err != nil {
		tab.t.Fatalf("%.200s: %v", what, err)
	}
}

// Go loads a URL.
func (tab *Tab) Go(url string) {
	tab.t.Helper()
	tab.step(url, func(ctx context.Context) error { return tab.driver.navigate(ctx, url) })
}

// Eval gives the value of a JavaScript expression, or of the promise that it makes. For an empty struct it gives nothing.
func Eval[T any](tab *Tab, expression string) (value T) {
	tab.t.Helper()
	tab.step(expression, func(ctx context.Context) error {
		encoded, err := tab.driver.evaluate(ctx, expression)
		if _, ignored := any(value).(struct{}); ignored || err != nil {
			return err
		}
		return json.Unmarshal(encoded, &value)
	})
	return value
}

// Run evaluates a JavaScript expression for its effect.
func (tab *Tab) Run(expression string) {
	tab.t.Helper()
	Eval[struct{}](tab, "void ("+expression+")")
}

// Await waits until a JavaScript condition holds and the page is at rest. It outlasts a navigation.
func (tab *Tab) Await(condition string) {
	tab.t.Helper()
	expression := `document.readyState === "complete" && !document.querySelector("[aria-busy]") && Boolean(` + condition + `)`
	tab.poll(condition, func(ctx context.Context) bool {
		holds, err := tab.driver.evaluate(ctx, expression)
		return err == nil && string(holds) == "true"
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
		case <-time.After(40 * time.Millisecond):
		}
	}
}

// Middle scrolls the first element of a selector into view, and gives the place of its middle.
func (tab *Tab) Middle(selector string) (x, y float64) {
	tab.t.Helper()
	place := Eval[[2]float64](tab, fmt.Sprintf(`((element) => {
		element.scrollIntoView({block: "nearest"});
		const box = element.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(document.querySelector(%q))`, selector))
	return place[0], place[1]
}

// Hover moves the mouse over the first element of a selector.
func (tab *Tab) Hover(selector string) {
	tab.t.Helper()
	x, y := tab.Middle(selector)
	tab.step("hover over "+selector, func(ctx context.Context) error { return tab.driver.hover(ctx, x, y) })
}

// Click moves the mouse over the first element of a selector, and clicks.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.Hover(selector)
	x, y := tab.Middle(selector)
	tab.step("click "+selector, func(ctx context.Context) error { return tab.driver.click(ctx, x, y) })
}

// Press presses some keys.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	tab.step("press "+keys, func(ctx context.Context) error { return tab.driver.press(ctx, keys) })
}

// Type focuses the first element of a selector, and presses some keys.
func (tab *Tab) Type(selector, keys string) {
	tab.t.Helper()
	tab.Run(fmt.Sprintf(`document.querySelector(%q).focus()`, selector))
	tab.Press(keys)
}

// Replace is [Tab.Type] over the text that a field has.
func (tab *Tab) Replace(selector, keys string) {
	tab.t.Helper()
	tab.Run(fmt.Sprintf(`document.querySelector(%q).focus(), document.activeElement.select()`, selector))
	tab.Press(keys)
}

// Downloaded waits for the browser to save a file of this name, and returns its content.
func (tab *Tab) Downloaded(name string) (content []byte) {
	tab.t.Helper()
	path := filepath.Join(tab.downloads, name)
	tab.poll("the download of "+name, func(context.Context) bool {
		content, _ = os.ReadFile(path) // it is empty, or has another name, until it is whole
		return len(content) > 0
	})
	// The next download of this name would get another.
	if err := os.Remove(path); err != nil {
		tab.t.Fatal(err)
	}
	return content
}
