package servertest

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

// Reply is a whole response. Its methods fail the test if it isn't what they expect.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte

	t       testing.TB
	request string
}

// Want checks the status, and that the body has each of some texts.
func (r *Reply) Want(status int, texts ...string) *Reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s: status %d, want %d: %.600s", r.request, r.Status, status, r.Body)
	}
	for _, text := range texts {
		if !strings.Contains(string(r.Body), text) {
			r.t.Errorf("%s: the reply lacks %q: %.600s", r.request, text, r.Body)
		}
	}
	return r
}

// Decode reads the body as JSON.
func (r *Reply) Decode(value any) {
	r.t.Helper()
	if err := json.Unmarshal(r.Body, value); err != nil {
		r.t.Fatalf("%s: %v: %.600s", r.request, err, r.Body)
	}
}

// CSV reads the body as a table, and returns each row's cells by the names in the header.
func (r *Reply) CSV() []map[string]string {
	r.t.Helper()
	records, err := csv.NewReader(bytes.NewReader(r.Body)).ReadAll()
	if err != nil || len(records) == 0 {
		r.t.Fatalf("%s: not CSV (%v): %.600s", r.request, err, r.Body)
	}
	var rows []map[string]string
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// HTML parses the body as a page.
func (r *Reply) HTML() *goquery.Document {
	r.t.Helper()
	document, err := goquery.NewDocumentFromReader(bytes.NewReader(r.Body))
	if err != nil {
		r.t.Fatalf("%s: %v", r.request, err)
	}
	return document
}
