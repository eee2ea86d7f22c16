package present

import (
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/markdown"
	"paretoboard/internal/number"
)

// SLOChange says in a sentence what a series serves within an SLO.
func SLOChange(s *analysis.SLOChange) string {
	about := map[bool]string{true: "about "}[s.Estimated]
	switch {
	case s.Head == nil && s.Base == nil:
		return "No point meets the SLO, here or in a base."
	case s.Head == nil:
		return "No point meets the SLO any more. The base served " + about + number.Format(*s.Base) + " tok/s per GPU within it."
	case s.Change == nil:
		return "It serves " + about + number.Format(*s.Head) + " tok/s per GPU within the SLO, which no point of a base met."
	default:
		return "It serves " + about + number.Format(*s.Head) + " tok/s per GPU within the SLO, against " +
			number.Format(*s.Base) + " (" + number.Change(*s.Change) + ")."
	}
}

// writeSLO names the series that serve less within the comparison's SLO, if it has one.
func writeSLO(text *strings.Builder, c *analysis.Comparison) {
	if c.SLO == nil {
		return
	}
	var fallen []string
	for _, s := range c.Series {
		if s.SLO.Fell {
			fallen = append(fallen, "> - "+clippedCode(s.String())+": "+SLOChange(s.SLO)+"\n")
		}
	}
	name := strings.TrimSpace("the SLO " + markdown.Code(c.SLO.Name))
	if fallen == nil {
		text.WriteString("\nNo series serves less within " + name + ".\n")
		return
	}
	text.WriteString("\n> **Less is served within " + name + "**, by " + number.Count(len(fallen), "series") + ":\n")
	text.WriteString(strings.Join(fallen[:min(len(fallen), maxMarkdownRows)], ""))
}
