// Package markdown keeps users' text from acting as markup in GitHub's Markdown, where it could link, notify or break a table.
package markdown

import (
	"html"
	"regexp"
	"strings"
)

// Code writes text as a code span for a paragraph, a heading or a list. GitHub finds no mention, link or HTML in one.
func Code(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Cell is [Code] for a cell of a table, which a pipe would end even inside a code span.
func Cell(text string) string { return strings.ReplaceAll(Code(text), "|", `\|`) }

// Name is a name as it is, if it has nothing that could be markup, and else [Cell].
func Name(text string) string {
	if plainName.MatchString(text) && !strings.Contains(strings.ToLower(text), "www.") {
		return text
	}
	return Cell(text)
}

var plainName = regexp.MustCompile(`^[\pL\pN][\pL\pN .,'·×+()-]*$`)

// Block writes lines as a fenced block of code.
func Block(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + text + "\n" + fence + "\n"
}

// HTML is [Code] for a line of HTML, such as the summary of a folded part, where Markdown isn't read.
func HTML(text string) string {
	return "<code>" + html.EscapeString(strings.Join(strings.Fields(text), " ")) + "</code>"
}
