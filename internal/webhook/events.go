package webhook

import (
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
)

// MaxRunAge is the age up to which a run triggers webhooks. Older runs are taken to be imported history.
const MaxRunAge = 7 * 24 * time.Hour

// Event is something that a write did.
type Event struct {
	Type EventType
	// Subject is the id of the run or the change. A webhook is sent each type of event of a subject once.
	Subject string
	// Run is the run that caused the event.
	Run *model.Run
	// Series are those that it concerns, of which a filter must match one. Kind is that of a change.
	Series []model.Series
	Kind   model.ChangeKind
	// Data is the run or the change, for programs. Text says it in a sentence, and Path is that of its page.
	Data       any
	Text, Path string
}

// Published is the event of a run that has put results of some series on the charts.
func Published(run *model.Run, series []model.Series) Event {
	return Event{
		Type: RunPublished, Subject: run.ID, Run: run, Series: series, Data: run,
		Text: fmt.Sprintf("Run %s was published.", run.ID), Path: runPath(run.ID),
	}
}

// Changed is the event of a change that a run has made suspected, confirmed or recovered.
func Changed(change *model.Change, cause *model.Run) Event {
	return Event{
		Type: EventType("change." + change.State), Subject: change.ID, Run: cause, Series: []model.Series{change.Series}, Kind: change.Kind,
		Data: change, Text: present.ChangeSentence(change), Path: present.ChangePath(change.ID),
	}
}

func runPath(id string) string { return "/runs/" + url.PathEscape(id) }

// Key identifies the event among those of a webhook.
func (e Event) Key() string { return string(e.Type) + " " + e.Subject }

// Select returns the events that the webhook has asked for.
func (w Webhook) Select(events []Event, names *catalog.Catalog) []Event {
	filter, kinds := w.Filter.Resolve(names), w.Filter[kindParameter]
	ofEvals := filter
	ofEvals.Workloads = nil
	matches := func(s model.Series) bool { return filter.Matches(&s) || s.Workload == "" && ofEvals.Matches(&s) }
	return slices.DeleteFunc(slices.Clone(events), func(e Event) bool {
		wantsKind := e.Kind == "" || len(kinds) == 0 || slices.Contains(kinds, string(e.Kind))
		return !slices.Contains(w.Events, e.Type) || !wantsKind || !slices.ContainsFunc(e.Series, matches)
	})
}

// Item is an event as it waits in the queue.
type Item struct {
	Type EventType        `json:"type"`
	Kind model.ChangeKind `json:"kind,omitzero"`
	Text string           `json:"text"`
	Path string           `json:"path"`
	Data jsontext.Value   `json:"data,omitzero"`
}

// Message is what one request will carry.
type Message struct {
	// Run is set where the message gathers the events of that run. More may join it until it is first sent.
	Run   string
	Items []Item
}

// Plan returns the messages that notify a webhook of some events.
func Plan(format Format, events []Event) (messages []Message, err error) {
	ofRun := map[string]int{}
	for _, e := range events {
		item := Item{Type: e.Type, Kind: e.Kind, Text: e.Text, Path: e.Path}
		if format == Slack && e.Run != nil {
			if _, ok := ofRun[e.Run.ID]; !ok {
				ofRun[e.Run.ID], messages = len(messages), append(messages, Message{Run: e.Run.ID})
			}
			message := &messages[ofRun[e.Run.ID]]
			message.Items = append(message.Items, item)
			continue
		}
		if item.Data, err = json.Marshal(e.Data); err != nil {
			return nil, fmt.Errorf("encode the event %s: %w", e.Key(), err)
		}
		messages = append(messages, Message{Items: []Item{item}})
	}
	return messages, nil
}

// TestMessage is what the test of a webhook sends.
func TestMessage() Message {
	return Message{Items: []Item{{Type: Test, Text: "This is a test of a Paretoboard webhook.", Path: "/", Data: jsontext.Value("{}")}}}
}

// State says how far a delivery has come.
type State string

// The states.
const (
	Pending   State = "pending"
	Delivered State = "delivered"
	Failed    State = "failed"
	// Cancelled is a delivery that was pending in a backup, and so is not sent by the restored database.
	Cancelled State = "cancelled"
)

// Delivery is a message to one webhook, with what has become of it.
type Delivery struct {
	// ID is the header webhook-id of every attempt.
	ID        string    `json:"id"`
	Webhook   string    `json:"webhook"`
	CreatedAt time.Time `json:"created_at"`
	// Type and Text are those of the first event, and Events counts them all.
	Type     EventType `json:"type"`
	Text     string    `json:"text"`
	Events   int       `json:"events"`
	State    State     `json:"state"`
	Attempts int       `json:"attempts"`
	// Status is that of the last reply, if there was one, and Error says why the last attempt failed.
	Status        *int       `json:"status"`
	Error         string     `json:"error"`
	NextAttemptAt *time.Time `json:"next_attempt_at"`

	Message `json:"-"`
}
