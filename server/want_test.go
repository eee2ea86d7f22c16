package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"

	"paretoboard/server/servertest"
)

// cellsOf joins some cells of each row with "|".
func cellsOf(rows []map[string]string, names ...string) []string {
	var lines []string
	for _, row := range rows {
		var cells []string
		for _, name := range names {
			cells = append(cells, row[name])
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines
}

// csvCells reads a CSV route, and joins some cells of each row.
func csvCells(s *servertest.Server, path string, names ...string) []string {
	return cellsOf(s.Get(path).Want(http.StatusOK).CSV(), names...)
}

// wantCells checks the rows of a CSV route, in the columns that a text names between spaces.
func wantCells(t *testing.T, s *servertest.Server, path, columns string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, csvCells(s, path, strings.Fields(columns)...)); diff != "" {
		t.Errorf("%s: %s (-want +got):\n%s", path, columns, diff)
	}
}

// wantTexts checks the texts of what a selector finds, with their white space collapsed.
func wantTexts(t *testing.T, page *goquery.Document, selector string, want ...string) {
	t.Helper()
	got := page.Find(selector).Map(func(_ int, s *goquery.Selection) string { return strings.Join(strings.Fields(s.Text()), " ") })
	if len(got)+len(want) > 0 && !cmp.Equal(want, got) {
		t.Errorf("%s: got %q, want %q", selector, got, want)
	}
}

// wantInPage checks that what a selector finds has each of some texts in it.
func wantInPage(t *testing.T, page *goquery.Document, selector string, texts ...string) {
	t.Helper()
	got := strings.Join(strings.Fields(page.Find(selector).Text()), " ")
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("%s lacks %q: %s", selector, text, got)
		}
	}
}

// wantElements checks how many elements each selector finds.
func wantElements(t *testing.T, page *goquery.Document, counts map[string]int) {
	t.Helper()
	for selector, want := range counts {
		if got := page.Find(selector).Length(); got != want {
			t.Errorf("the page has %d of %s, want %d", got, selector, want)
		}
	}
}

// linkNamed returns the address of the page's first link with a text.
func linkNamed(t *testing.T, page *goquery.Document, text string) string {
	t.Helper()
	href, found := page.Find("main a").FilterFunction(func(_ int, a *goquery.Selection) bool { return a.Text() == text }).Attr("href")
	if !found {
		t.Fatalf("the page has no link %q", text)
	}
	return href
}

// wantRedirect checks that a reply sends the browser to a location.
func wantRedirect(t *testing.T, reply *servertest.Reply, location string) {
	t.Helper()
	if got := reply.Want(http.StatusSeeOther).Header.Get("Location"); got != location {
		t.Errorf("redirected to %q, want %q", got, location)
	}
}
