package browsertest

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"paretoboard/internal/prerequisite"
)

// firefoxPreferences let Firefox pick a port, and keep it from looking up any host.
const firefoxPreferences = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("browser.newtab.preload", false);
user_pref("ui.prefersReducedMotion", 1);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
user_pref("browser.download.alwaysOpenPanel", false);
`

// OpenFirefox starts Firefox with one tab of the size of [Desktop], and stops it when the test ends. It skips the test
// where there is none. The tab has no [Tab.Do], and takes expressions only, not blocks.
func OpenFirefox(t *testing.T) *Tab {
	t.Helper()
	program, profile := prerequisite.Program(t, "firefox-esr", "firefox"), t.TempDir()
	f := &firefox{}
	tab := &Tab{t: t, ctx: context.Background(), driver: f, downloads: t.TempDir()}
	if err := os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxPreferences, tab.downloads), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, kill := context.WithCancel(tab.ctx)
	command := exec.CommandContext(ctx, program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	command.Env = append(os.Environ(), "HOME="+profile)
	if err := command.Start(); err != nil {
		kill()
		t.Fatalf("start Firefox: %v", err)
	}
	t.Cleanup(func() {
		defer time.AfterFunc(patience, kill).Stop()
		// Quitting lets its other processes finish with the profile before that is removed.
		if f.conn == nil || f.send(ctx, "Marionette:Quit", object{}) != nil {
			kill()
		}
		_ = command.Wait() // how it ended says nothing of the pages
		kill()
	})
	starting, cancel := context.WithTimeout(ctx, 3*patience) // it fills a new profile first
	defer cancel()
	if err := f.connect(starting, profile); err != nil {
		t.Fatalf("connect to Firefox: %v", err)
	}
	return tab
}

// firefox speaks Marionette, Firefox's own form of WebDriver: each message is its length, a colon and JSON.
type firefox struct {
	conn    net.Conn
	replies *bufio.Reader
	lastID  int
}

type object = map[string]any

func (f *firefox) connect(ctx context.Context, profile string) error {
	var port []byte
	for len(port) == 0 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
			port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort")) // it appears once Firefox listens
		}
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	if err != nil {
		return err
	}
	f.conn, f.replies = conn, bufio.NewReader(conn)
	if err := f.receive(ctx, &object{}); err != nil { // its greeting
		return err
	}
	if err := f.send(ctx, "WebDriver:NewSession", object{}); err != nil {
		return err
	}
	return f.send(ctx, "WebDriver:SetWindowRect", object{"width": Desktop.Width, "height": Desktop.Height})
}

func (f *firefox) receive(ctx context.Context, into any) error {
	deadline, _ := ctx.Deadline()
	if err := f.conn.SetReadDeadline(deadline); err != nil {
		return err
	}
	prefix, err := f.replies.ReadString(':')
	if err != nil {
		return err
	}
	length, err := strconv.Atoi(strings.TrimSuffix(prefix, ":"))
	if err != nil {
		return err
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.replies, message); err != nil {
		return err
	}
	return json.Unmarshal(message, into)
}

// call sends a command, and returns the value of its reply.
func (f *firefox) call(ctx context.Context, command string, parameters object) (json.RawMessage, error) {
	f.lastID++
	message, err := json.Marshal([]any{0, f.lastID, command, parameters})
	if err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message); err != nil {
		return nil, err
	}
	for {
		var id int
		var failure struct {
			Message string `json:"message"`
		}
		var result struct {
			Value json.RawMessage `json:"value"`
		}
		switch err := f.receive(ctx, &[]any{new(int), &id, &failure, &result}); {
		case err != nil:
			return nil, err
		case id != f.lastID: // the late reply to a command that timed out
		case failure.Message != "":
			return nil, fmt.Errorf("%s: %s", command, failure.Message)
		default:
			return result.Value, nil
		}
	}
}

func (f *firefox) send(ctx context.Context, command string, parameters object) error {
	_, err := f.call(ctx, command, parameters)
	return err
}

func (f *firefox) navigate(ctx context.Context, url string) error {
	return f.send(ctx, "WebDriver:Navigate", object{"url": url})
}

func (f *firefox) evaluate(ctx context.Context, expression string) ([]byte, error) {
	return f.call(ctx, "WebDriver:ExecuteScript", object{"script": "return (" + expression + ")", "args": []any{}})
}

func (f *firefox) perform(ctx context.Context, device string, actions ...object) error {
	return f.send(ctx, "WebDriver:PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}})
}

func moveTo(x, y float64) object { return object{"type": "pointerMove", "x": x, "y": y} }

func (f *firefox) hover(ctx context.Context, x, y float64) error {
	return f.perform(ctx, "pointer", moveTo(x, y))
}

func (f *firefox) click(ctx context.Context, x, y float64) error {
	return f.perform(ctx, "pointer", moveTo(x, y), object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

var webDriverKeys = strings.NewReplacer(kb.Backspace, "\ue003", kb.Tab, "\ue004", kb.Enter, "\ue006", kb.Escape, "\ue00c", kb.Home, "\ue011",
	kb.ArrowLeft, "\ue012", kb.ArrowUp, "\ue013", kb.ArrowRight, "\ue014", kb.ArrowDown, "\ue015")

func (f *firefox) press(ctx context.Context, keys string) error {
	var actions []object
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform(ctx, "key", actions...)
}
