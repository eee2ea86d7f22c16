// Package webhook turns events into messages for other systems, and sends them.
//
// The store calls [Plan] in the transaction that causes the events, and queues what it returns. A server's worker later
// takes each [Delivery] from that queue and gives it to a [Sender]. A webhook's URL and secret are never shown or logged.
package webhook

import (
	"crypto/rand"
	"encoding/base64"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"paretoboard/internal/model"
)

// EventType names something that a webhook can subscribe to.
type EventType string

// The types of event.
const (
	ChangeSuspected EventType = "change.suspected"
	ChangeConfirmed EventType = "change.confirmed"
	ChangeRecovered EventType = "change.recovered"
	RunPublished    EventType = "run.published"
	// Test is sent on request, whatever a webhook's events and filter are.
	Test EventType = "webhook.test"
)

// EventTypes lists those that a webhook can ask for.
var EventTypes = []EventType{ChangeSuspected, ChangeConfirmed, ChangeRecovered, RunPublished}

// Format is the shape of a webhook's messages.
type Format string

// The formats.
const (
	// JSON is that of Standard Webhooks, with a message for each event.
	JSON Format = "json"
	// Slack is that of Slack's incoming webhooks, with one message for the events of a run.
	Slack Format = "slack"
)

// Formats lists the formats, the default first.
var Formats = []Format{JSON, Slack}

const (
	// MaxWebhooks is the most that a database holds.
	MaxWebhooks  = 100
	maxURLLength = 2000
)

// Settings are what an admin gives for a webhook.
type Settings struct {
	URL    string      `json:"url" doc:"It is never shown again."`
	Name   string      `json:"name"`
	Events []EventType `json:"events" doc:"Of change.suspected, change.confirmed, change.recovered and run.published. The default is all."`
	Format Format      `json:"format" enum:"json,slack"`
	Filter Filter      `json:"filter" doc:"Lists of values, under the names of the filter's parameters, and under kind for changes."`
}

// Webhook is a receiver of events. Its JSON has neither its URL nor its secret.
type Webhook struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Host is as much of the URL as is shown.
	Host      string      `json:"host"`
	Events    []EventType `json:"events"`
	Format    Format      `json:"format"`
	Filter    Filter      `json:"filter"`
	CreatedAt time.Time   `json:"created_at"`
	// MatchingSeries counts the charted series that the filter lets through, which shows up a typo in it.
	MatchingSeries int `json:"matching_series"`

	URL    string `json:"-"`
	Secret string `json:"-"`
	// Site is the server's address as the admin knew it. Links use it unless the server has a base URL.
	Site string `json:"-"`
}

// New checks settings, and returns their webhook with a new secret. By default it subscribes to every type of event.
func New(s Settings, site string, allowPrivate bool) (Webhook, error) {
	hook := Webhook{Name: strings.TrimSpace(s.Name), URL: strings.TrimSpace(s.URL), Format: s.Format, Filter: s.Filter, Site: site}
	var checks model.Checks
	checks.Name("name", s.Name)
	hook.Host = checkURL(&checks, hook.URL, allowPrivate)
	for _, event := range s.Events {
		model.OneOf(&checks, "events", event, EventTypes)
	}
	hook.Events = slices.DeleteFunc(slices.Clone(EventTypes), func(e EventType) bool { return len(s.Events) > 0 && !slices.Contains(s.Events, e) })
	if hook.Format == "" {
		hook.Format = JSON
	}
	model.OneOf(&checks, "format", hook.Format, Formats)
	s.Filter.check(&checks)

	key := make([]byte, 32)
	rand.Read(key)
	hook.Secret = "whsec_" + base64.StdEncoding.EncodeToString(key)
	return hook, checks.Err()
}

// checkURL returns the host of a URL. It refuses early what it can tell without DNS: the address that counts is the one
// that is dialled. No message quotes the URL.
func checkURL(checks *model.Checks, text string, allowPrivate bool) (host string) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || len(text) > maxURLLength || !model.IsText(text) {
		checks.Fail("url", "must be an address like https://example.com/hook, of at most %d characters", maxURLLength)
		return ""
	}
	address, err := netip.ParseAddr(parsed.Hostname())
	if strings.EqualFold(parsed.Hostname(), "localhost") {
		address, err = netip.IPv6Loopback(), nil
	}
	if err == nil {
		if err := CheckAddress(address, allowPrivate); err != nil {
			checks.Fail("url", "%v", err)
		}
	}
	return parsed.Host
}
