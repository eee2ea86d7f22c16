package web

import (
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
)

// ChangeFeed writes groups of changes, newest first, as an Atom feed. A group that takes a new state is a new entry.
func ChangeFeed(s Selection, groups []analysis.ChangeGroup) ([]byte, error) {
	var entries []atomEntry
	for _, group := range groups {
		first := group[0]
		var content strings.Builder
		if s.Synthetic {
			writeElement(&content, "p", SyntheticNotice)
		}
		content.WriteString("<ul>")
		for _, c := range group[:min(len(group), maxFeedSeries)] {
			writeElement(&content, "li", c.Summary)
		}
		content.WriteString("</ul>")
		if causes := present.Causes(first.Causes); causes != "" {
			writeElement(&content, "p", "It came in with: "+causes)
		}
		title := first.Summary
		if len(group) > 1 {
			title += " And " + number.Count(len(group)-1, "more change") + "."
		}
		entries = append(entries, atomEntry{
			ID: s.Origin + s.Link(present.ChangePath(first.Group), nil) + "#" + string(first.State), Title: title, Updated: first.Date,
			Link: atomLink{"alternate", s.Origin + s.changeLink(first.Change)}, Content: atomContent{"html", content.String()},
		})
	}
	return s.atom("Paretoboard changes: ", "/changes", entries)
}
