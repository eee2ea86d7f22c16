package web

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"html"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
)

// maxFeedSeries is how many series an entry of the feed lists.
const maxFeedSeries = 50

// The elements of RFC 4287 that the feed uses.
type (
	atomFeed struct {
		XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
		ID      string      `xml:"id"`
		Title   string      `xml:"title"`
		Updated time.Time   `xml:"updated"`
		Author  string      `xml:"author>name"`
		Links   []atomLink  `xml:"link"`
		Entries []atomEntry `xml:"entry"`
	}
	atomEntry struct {
		ID      string      `xml:"id"`
		Title   string      `xml:"title"`
		Updated time.Time   `xml:"updated"`
		Link    atomLink    `xml:"link"`
		Content atomContent `xml:"content"`
	}
	atomLink struct {
		Rel  string `xml:"rel,attr"`
		Href string `xml:"href,attr"`
	}
	atomContent struct {
		Type string `xml:"type,attr"`
		Body string `xml:",chardata"`
	}
)

// Feed writes published runs, newest first, as an Atom feed. verdicts holds those of each run by its id.
func Feed(s Selection, runs []analysis.RunSummary, verdicts map[string][]*analysis.SeriesVerdict) ([]byte, error) {
	var entries []atomEntry
	for _, run := range runs {
		page := s.Origin + s.RunLink(run.ID)
		entries = append(entries, atomEntry{
			ID: page, Updated: run.Date, Link: atomLink{"alternate", page},
			Title:   fmt.Sprintf("%s: %s (run %s)", cmp.Or(s.Names(model.DimModel, run.Models...), "No results"), present.Verdicts(run.Verdicts), run.ID),
			Content: atomContent{"html", s.feedContent(run, verdicts[run.ID])},
		})
	}
	return s.atom("Paretoboard: ", "/runs", entries)
}

// atom writes entries, newest first, as the feed of the page at a path.
func (s Selection) atom(title, path string, entries []atomEntry) ([]byte, error) {
	self := s.Origin + s.Here()
	feed := atomFeed{
		ID: self, Title: title + s.Heading(), Author: "Paretoboard", Updated: time.Unix(0, 0).UTC(),
		Links: []atomLink{{"self", self}, {"alternate", s.Origin + s.To(path)}}, Entries: entries,
	}
	if len(entries) > 0 {
		feed.Updated = entries[0].Updated
	}
	if s.Synthetic {
		const mark = "[Synthetic] "
		feed.Title = mark + feed.Title
		for i := range entries {
			entries[i].Title = mark + entries[i].Title
		}
	}
	body, err := xml.Marshal(feed)
	if err != nil {
		return nil, fmt.Errorf("write the feed: %w", err)
	}
	return append([]byte(xml.Header), body...), nil
}

func (f Frame) feedContent(run analysis.RunSummary, verdicts []*analysis.SeriesVerdict) string {
	var content strings.Builder
	if f.Synthetic {
		writeElement(&content, "p", SyntheticNotice)
	}
	if run.Note != "" {
		writeElement(&content, "p", run.Note)
	}
	content.WriteString("<ul>")
	for _, v := range verdicts[:min(len(verdicts), maxFeedSeries)] {
		writeElement(&content, "li", f.fullName(v.Series)+" — "+present.Headline(v))
	}
	if rest := len(verdicts) - maxFeedSeries; rest > 0 {
		writeElement(&content, "li", number.Count(rest, "series")+" more")
	}
	if run.Verdicts.Unchanged > 0 {
		writeElement(&content, "li", number.Count(run.Verdicts.Unchanged, "series")+" unchanged")
	}
	if run.Verdicts.New > 0 {
		writeElement(&content, "li", number.Count(run.Verdicts.New, "series")+" new")
	}
	return content.String() + "</ul>"
}

func writeElement(content *strings.Builder, tag, text string) {
	fmt.Fprintf(content, "<%s>%s</%[1]s>", tag, html.EscapeString(text))
}
