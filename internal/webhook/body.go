package webhook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// body returns what a delivery posts. site is the server's address, without a final slash.
func body(format Format, d Delivery, site string, synthetic bool) ([]byte, error) {
	if format == Slack {
		return slackBody(d.Message, site, synthetic)
	}
	item := d.Items[0]
	return json.Marshal(struct {
		Type      EventType      `json:"type"`
		Timestamp time.Time      `json:"timestamp"`
		Data      jsontext.Value `json:"data"`
		Link      string         `json:"link"`
		Synthetic bool           `json:"synthetic,omitzero"`
	}{item.Type, d.CreatedAt, item.Data, site + item.Path, synthetic})
}

const (
	// slackBudget keeps a text within the 3,000 characters of a Slack block.
	slackBudget = 2700
	slackLines  = 10
	// maxLine is the most characters of one sentence. Escaping can make it five times as long.
	maxLine = 400
)

// slackEscapes keep users' text from being markup. Slack's own three escapes stop mentions and links in angle brackets.
// The zero-width spaces stop bare ones, in the receivers that take this format but ignore blocks.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b", "://", ":\u200b//", "](", "]\u200b(")

func slackText(text string) string {
	line := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(line) > maxLine {
		line = append(line[:maxLine], '…')
	}
	return slackEscapes.Replace(string(line))
}

func slackBody(m Message, site string, synthetic bool) ([]byte, error) {
	text, path := slackText(m.Items[0].Text), m.Items[0].Path
	if len(m.Items) > 1 {
		text, path = slackList(m), runPath(m.Run)
	}
	if synthetic {
		text = "Synthetic data. " + text
	}
	link := "<" + strings.NewReplacer("&", "&amp;", "<", "%3C", ">", "%3E", "|", "%7C").Replace(site+path) + "|Open in Paretoboard>"
	type object = map[string]any
	// verbatim keeps Slack from finding links and mentions in plain text. The field text is then only for notifications.
	section := func(text string) object {
		return object{"type": "section", "text": object{"type": "mrkdwn", "text": text, "verbatim": true}}
	}
	return json.Marshal(object{"text": text + "\n" + link, "blocks": []object{section(text), section(link)}, "unfurl_links": false}, json.Deterministic(true))
}

// slackList sums up the events of a run, and lists the first few changes, regressions first.
func slackList(m Message) string {
	var counts []string
	for _, t := range []EventType{RunPublished, ChangeConfirmed, ChangeSuspected, ChangeRecovered} {
		n := len(slices.DeleteFunc(slices.Clone(m.Items), func(item Item) bool { return item.Type != t }))
		if _, verb, _ := strings.Cut(string(t), "."); n > 0 && t == RunPublished {
			counts = append(counts, verb)
		} else if n > 0 {
			counts = append(counts, number.Count(n, "change")+" "+verb)
		}
	}
	text := slackText(fmt.Sprintf("Run %s: %s.", m.Run, strings.Join(counts, ", ")))

	changes := slices.DeleteFunc(slices.Clone(m.Items), func(item Item) bool { return item.Type == RunPublished })
	rank := func(item Item) int {
		if item.Kind == model.Faster || item.Type == ChangeRecovered {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(changes, func(a, b Item) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Type, b.Type)) })
	for i, item := range changes {
		line := "\n• " + slackText(item.Text)
		if i == slackLines || len(text)+len(line) > slackBudget {
			return text + fmt.Sprintf("\n…and %d more.", len(changes)-i)
		}
		text += line
	}
	return text
}
