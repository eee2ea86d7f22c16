package webhook

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// The rule is a pure function, and nothing here is dialled.
func TestCheckAddress(t *testing.T) {
	for want, addresses := range map[error]string{
		nil: "203.0.113.7 172.32.0.1 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::203.0.113.7",
		errPrivate: "127.0.0.1 127.9.9.9 ::1 10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 198.18.0.1 fd12::1 fec0::1 " +
			"::ffff:127.0.0.1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::",
		errReserved: "169.254.0.1 169.254.169.254 fe80::1 fe80::1%eth0 ::ffff:169.254.0.1 64:ff9b::169.254.0.1 2002:a9fe:1:: ::169.254.0.1 " +
			"0.0.0.0 0.1.2.3 :: 224.0.0.1 ff02::1 255.255.255.255 fd00:ec2::254 100.100.100.200",
	} {
		for text := range strings.FieldsSeq(addresses) {
			address := netip.MustParseAddr(text)
			if got, allowed := CheckAddress(address, false), CheckAddress(address, true) == nil; got != want || allowed == (want == errReserved) { //nolint:errorlint // they are the values themselves
				t.Errorf("%s: got %v, want %v; allowed with private addresses: %t", text, got, want, allowed)
			}
		}
	}
}

func TestSettingsAreChecked(t *testing.T) {
	const url = `"url": "https://example.com/hidden"`
	for settings, want := range map[string]string{
		url: "[change.suspected change.confirmed change.recovered run.published] json ",
		url + `, "events": ["run.published", "run.published"], "format": "slack", "filter": "model=a&model=b"`: "[run.published] slack model=a&model=b",
		url + `, "filter": {"model": "a", "disagg": true, "kind": ["slower"]}`:                                 "json disagg=true&kind=slower&model=a",
		url + `, "filter": {"gpu": "a"}`:     `filter: "gpu" is not one of model,`,
		url + `, "filter": {"kind": "bad"}`:  `filter.kind: "bad" is not one of`,
		url + `, "filter": {"model": ""}`:    `filter.model: is missing`,
		url + `, "events": ["webhook.test"]`: `events: "webhook.test" is not one of`,
		url + `, "format": "xml"`:            `format: "xml" is not one of json, slack`,
		`"url": "ftp://example.com/hidden"`:  "url: must be an address like",
		`"url": "http://LOCALHOST/hidden"`:   "--webhook-allow-private",
		`"url": "http://[::1]:1/hidden"`:     "--webhook-allow-private",
	} {
		var s Settings
		if err := json.Unmarshal([]byte("{"+settings+"}"), &s); err != nil {
			t.Fatal(err)
		}
		hook, err := New(s, "", false)
		got := fmt.Sprint(hook.Events, " ", hook.Format, " ", hook.Filter)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "hidden") {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
}

func TestAFilterSelectsEvents(t *testing.T) {
	b200, h200 := model.Series{Model: "dsr1", Workload: "1k1k", Hardware: "b200"}, model.Series{Model: "dsr1", Workload: "8k1k", Hardware: "h200"}
	events := []Event{
		{Type: RunPublished, Subject: "both", Series: []model.Series{b200, h200}},
		{Type: ChangeConfirmed, Subject: "b200", Kind: "slower", Series: []model.Series{b200}},
		{Type: ChangeConfirmed, Subject: "evals", Kind: "accuracy", Series: []model.Series{h200.Evaluated()}},
		{Type: ChangeSuspected, Subject: "unwanted", Kind: "slower", Series: []model.Series{b200}},
	}
	for query, want := range map[string]string{
		"model=DeepSeek-R1": "both b200 evals ", "hardware=H200": "both evals ", "workload=8k/1k": "both evals ", "kind=slower": "both b200 ", "model=other": "",
	} {
		filter, _ := ParseFilter(query)
		var got strings.Builder
		for _, e := range (Webhook{Events: []EventType{RunPublished, ChangeConfirmed}, Filter: filter}).Select(events, catalog.Seed()) {
			got.WriteString(e.Subject + " ")
		}
		if got.String() != want {
			t.Errorf("%s selects %q, want %q", query, got.String(), want)
		}
	}
}

func TestARunIsOneSlackMessageInWhichUsersTextStaysText(t *testing.T) {
	run := &model.Run{ID: "<!channel> @here <https://example.org|x>"}
	events := []Event{Published(run, nil), {Type: ChangeSuspected, Run: run, Kind: "faster", Text: "Faster."}}
	for range 199 {
		events = append(events, Event{Type: ChangeSuspected, Run: run, Kind: "slower", Text: "[a](b)\nslower " + strings.Repeat("<", 100)})
	}
	messages, err := Plan(Slack, events)
	if err != nil || len(messages) != 1 {
		t.Fatalf("%d messages (%v)", len(messages), err)
	}
	encoded, _ := body(Slack, Delivery{Message: messages[0]}, "https://example.com", false)
	var sent struct {
		Blocks []struct {
			Text struct {
				Text     string `json:"text"`
				Verbatim bool   `json:"verbatim"`
			} `json:"text"`
		} `json:"blocks"`
	}
	if err := json.Unmarshal(encoded, &sent); err != nil {
		t.Fatal(err)
	}
	text, link := sent.Blocks[0].Text.Text, sent.Blocks[1].Text.Text
	for _, markup := range []string{"<", ">", "@here", "://", "](", "\nslower", "Faster."} {
		if strings.Contains(text, markup) {
			t.Errorf("the text has %q: %s", markup, text)
		}
	}
	if !strings.Contains(text, ": published, 200 changes suspected.") || !strings.HasSuffix(text, "and 194 more.") || len(text) > 3000 || !sent.Blocks[0].Text.Verbatim {
		t.Errorf("the text is %s", text)
	}
	if !strings.HasPrefix(link, "<https://example.com/runs/%3C") || strings.Count(link, "|")+strings.Count(link, ">") != 2 {
		t.Errorf("the link is %s", link)
	}
}

func TestSend(t *testing.T) {
	var hook Webhook
	var requests atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		payload, _ := io.ReadAll(r.Body)
		verifier, _ := standardwebhooks.NewWebhook(hook.Secret)
		if err := verifier.Verify(payload, r.Header); err != nil || !strings.HasPrefix(string(payload), `{"type":"run.published","timestamp":"2026-01-02T00:00:00Z","data":{"id":"7",`) {
			t.Errorf("received %s (%v)", payload, err)
		}
		switch r.URL.Query().Get("hidden") {
		case "redirect":
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
		case "busy":
			w.Header().Set("Retry-After", "60")
			http.Error(w, r.URL.String(), http.StatusTooManyRequests)
		case "gone":
			w.WriteHeader(http.StatusGone)
		case "endless":
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 1024))
			}
		case "silent":
			<-r.Context().Done()
		}
	}))
	defer receiver.Close()
	hook, _ = New(Settings{URL: receiver.URL}, "", true)
	messages, _ := Plan(JSON, []Event{Published(&model.Run{ID: "7"}, nil)})

	for _, c := range []struct {
		reply             string
		attempt, requests int
		want              string
	}{
		{"ok", 1, 1, "{delivered 200  0s}"},
		{"endless", 1, 1, "{delivered 200  0s}"},
		{"redirect", 2, 1, "{pending 307 the receiver answered 307 Temporary Redirect, and redirects aren't followed: add the webhook again with its final URL 30s}"},
		{"busy", 1, 1, "{pending 429 the receiver answered 429 Too Many Requests 1m0s}"},
		{"busy", 11, 1, "{failed 429 the receiver answered 429 Too Many Requests 0s}"},
		{"gone", 1, 1, "{failed 410 the receiver answered 410 Gone 0s}"},
		{"silent", 1, 1, "{pending 0 no reply came within 10s 5s}"},
		{"private", 1, 0, "{pending 0 " + errPrivate.Error() + " 5s}"},
	} {
		sender, target := NewSender(Options{AllowPrivate: c.reply != "private"}), hook
		if target.URL += "/?hidden=" + c.reply; c.reply == "silent" {
			sender.client.Timeout = 500 * time.Millisecond
		}
		before := requests.Load()
		outcome := sender.Send(t.Context(), target, Delivery{ID: "msg_1", CreatedAt: model.Day("2026-01-02").Start(), Attempts: c.attempt, Message: messages[0]})
		if got := fmt.Sprint(outcome); got != c.want || c.reply != "silent" && requests.Load()-before != int64(c.requests) {
			t.Errorf("%s: got %s after %d requests, want %s", c.reply, got, requests.Load()-before, c.want)
		}
	}
}
