package server_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"paretoboard/server"
	"paretoboard/server/servertest"
)

// hostile tries to become a formula, an element, an attribute, a link, a table's cell and a command, each marked "pwned".
// It has no slash, so that it survives as a model's name.
const hostile = "=1+1\"'><pwned>]]>--><img src=x pwned=1 onerror=x>\" pwned=\"1|`[pwned](javascript:x)`;$(pwned)&amp;%41\\"

func storeHostileText(t *testing.T, s *servertest.Server) {
	t.Helper()
	var token struct{ Token string }
	s.Post("/api/v1/tokens", map[string]any{"name": hostile, "scope": "admin"}).Want(http.StatusOK).Decode(&token)
	s = s.As(token.Token)

	series := map[string]any{"tp": 1}
	for field := range strings.FieldsSeq("model workload hardware framework precision spec variant") {
		series[field] = hostile
	}
	with := func(fields map[string]any) map[string]any {
		maps.Copy(fields, series)
		return fields
	}
	quoted := "'" + strings.ReplaceAll(hostile, "'", `'\''`) + "'"
	for i, status := range []string{"published", "published", "published", "candidate"} {
		text, run := hostile+strconv.Itoa(i), url.Values{"run": {hostile + strconv.Itoa(i)}, "filename": {hostile}, "status": {status}}
		var rows []map[string]any
		for _, concurrency := range []int{4, 64} {
			row := with(map[string]any{
				"date": "2026-01-0" + strconv.Itoa(1+i), "concurrency": concurrency, "total_tok_s_per_gpu": concurrency * (100 + 20*i),
				"tpot_median_s": 0.01 + 0.001*float64(concurrency), "flags": "serve --flag " + quoted + strconv.Itoa(i), "env": "NAME=" + quoted,
				"run_url": "https://example.com/" + url.PathEscape(hostile), "note": text + "\n\n# " + text, hostile: 1,
			})
			for field := range strings.FieldsSeq("branch commit pr kv_offload fingerprint image checkpoint") {
				row[field] = text
			}
			rows = append(rows, row)
		}
		s.Upload(run.Encode(), rows)
		s.Upload(run.Encode(), with(map[string]any{"task": hostile, "score": 0.9, "questions": 1000, "concurrency": 4}))
		s.Upload(run.Encode(), map[string]any{"head_ref": text, "entries": []any{
			map[string]any{"config-keys": []string{"*", hostile}, "description": []string{hostile}},
		}})
	}
	s.Post("/api/v1/runs/"+url.PathEscape(hostile+"2")+"/retract", map[string]any{"reason": hostile}).Want(http.StatusOK)
	s.Upload("", map[string]any{"hardware": hostile, "date": "2026-01-01", "n_success": 1, "total": 2})
	for _, archived := range []string{"true", "false"} {
		s.Post("/api/v1/plans?"+url.Values{"name": {hostile + archived}, "date": {"2026-01-01"}, "archived": {archived}}.Encode(), map[string]any{
			hostile: map[string]any{
				"model": hostile, "image": hostile, "runner": hostile, "precision": hostile, "framework": hostile,
				"seq-len-configs": []any{map[string]any{"isl": 1024, "osl": 1024, "search-space": []any{map[string]any{"tp": 1, "conc-list": []int{4}}}}},
			},
		}).Want(http.StatusOK)
	}
	s.Post("/api/v1/deprecations", map[string]any{"model": hostile, "reason": hostile, "successor": hostile + "2"}).Want(http.StatusOK)
	s.Post("/api/v1/catalog", map[string]any{"kind": "hardware", "key": hostile, "name": hostile, "vendor": hostile, "kw": 1}).Want(http.StatusOK)
	s.Post("/api/v1/aliases", map[string]any{"kind": "framework", "alias": hostile + "2", "key": hostile}).Want(http.StatusOK)
	s.Post("/api/v1/price-books", map[string]any{"name": "ours", "date": "2026-01-01", "source": hostile, "prices": map[string]any{hostile: 2}}).
		Want(http.StatusOK)
}

// TestHostileTextStaysText puts hostile text in every field, then reads every route and follows every kind of link.
func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	storeHostileText(t, s)
	for _, link := range []string{"javascript:alert(1)", " JavaScript://example.com/%0Aalert(1)", "data:text/html,x"} {
		s.Post("/api/v1/results?"+url.Values{"run_url": {link}}.Encode(), smallSweep).Want(http.StatusBadRequest, "run_url")
	}

	queue := []string{"/?show=all&labels=true&ghost=2026-01-01&prices=ours", "/?" + url.Values{"model": {"x" + hostile}, "as_of": {hostile}}.Encode()}
	for _, route := range server.New(nil, server.Config{}).RegisteredRoutes() {
		if path, ok := strings.CutPrefix(route, "GET "); ok {
			queue = append(queue, strings.NewReplacer("/runs/:id", "/runs/"+url.PathEscape(hostile+"1"), ":id", "1", ":key", "x").Replace(path))
		}
	}
	browser, visited, seen := s.SignIn(servertest.AdminToken), map[string]bool{}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if visited[kindOfLink(queue[0])] {
			continue
		}
		visited[kindOfLink(queue[0])] = true
		reply := browser.Get(queue[0])
		if reply.Status >= http.StatusInternalServerError {
			t.Errorf("%s: status %d", queue[0], reply.Status)
		}
		contentType, _, _ := mime.ParseMediaType(reply.Header.Get("Content-Type"))
		seen[contentType] = seen[contentType] || bytes.Contains(reply.Body, []byte("pwned")) || strings.HasSuffix(contentType, ".sheet")
		queue = append(queue, inspect(t, queue[0], contentType, reply)...)
	}
	for _, contentType := range []string{"text/html", "image/svg+xml", "application/atom+xml", "text/markdown", "text/csv", workbookType} {
		if !seen[contentType] {
			t.Errorf("the text reached no reply of type %s, so that type went untested", contentType)
		}
	}
}

// kindOfLink is a link's path. One with a query differs from one without, but all queries are alike.
func kindOfLink(link string) string {
	path, _, hasQuery := strings.Cut(link, "?")
	return path + strconv.FormatBool(hasQuery)
}

const workbookType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

var safeDisposition = regexp.MustCompile(`^(attachment; filename="?[a-z0-9._-]+"?)?$`)

// inspect checks a reply by its type, and returns its links to this server.
func inspect(t *testing.T, where, contentType string, reply *servertest.Reply) (links []string) {
	t.Helper()
	if disposition := reply.Header.Get("Content-Disposition"); !safeDisposition.MatchString(disposition) {
		t.Errorf("%s: the file is named %q", where, disposition)
	}
	switch contentType {
	case "text/html":
		return inspectHTML(t, where, reply.Body)
	case "text/markdown":
		var rendered bytes.Buffer
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert(reply.Body, &rendered); err != nil {
			t.Errorf("%s: %v", where, err)
		}
		inspectHTML(t, where, rendered.Bytes())
	case "image/svg+xml", "application/atom+xml":
		inspectXML(t, where, bytes.NewReader(reply.Body))
	case "text/csv":
		rows, err := csv.NewReader(bytes.NewReader(reply.Body)).ReadAll()
		if err != nil || slices.ContainsFunc(slices.Concat(rows...), func(cell string) bool { return strings.HasPrefix(cell, "=") }) {
			t.Errorf("%s: a cell is a formula, or the file is broken (%v)", where, err)
		}
	case workbookType:
		archive, err := zip.NewReader(bytes.NewReader(reply.Body), int64(len(reply.Body)))
		if err != nil {
			t.Fatalf("%s: %v", where, err)
		}
		for _, file := range archive.File {
			part, _ := file.Open()
			inspectXML(t, where+" "+file.Name, part)
		}
	}
	return nil
}

func inspectHTML(t *testing.T, where string, page []byte) (links []string) {
	t.Helper()
	document, err := goquery.NewDocumentFromReader(bytes.NewReader(page))
	if err != nil {
		t.Fatalf("%s: %v", where, err)
	}
	const injected = `pwned, [pwned], [onerror], img[src=x], script:not([src]), a[href^="javascript:" i], a[href^="about:"]`
	for _, element := range document.Find(injected).EachIter() {
		markup, _ := goquery.OuterHtml(element)
		t.Errorf("%s: text became markup: %.200s", where, markup)
	}
	for _, element := range document.Find("[download]").EachIter() {
		if name := element.AttrOr("download", ""); strings.ContainsAny(name, `<>"'\/|$;`) {
			t.Errorf("%s: a download is named %q", where, name)
		}
	}
	for _, element := range document.Find(`a[href^="/"]`).EachIter() {
		link, _, _ := strings.Cut(element.AttrOr("href", ""), "#")
		links = append(links, link)
	}
	return links
}

func inspectXML(t *testing.T, where string, document io.Reader) {
	t.Helper()
	decoder := xml.NewDecoder(document)
	for {
		token, err := decoder.Token()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				t.Errorf("%s: %v", where, err)
			}
			return
		}
		// In a workbook, the element f holds a formula.
		if element, ok := token.(xml.StartElement); ok && (slices.Contains([]string{"pwned", "img", "script", "f"}, element.Name.Local) ||
			slices.ContainsFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == "pwned" })) {
			t.Errorf("%s: text became the element %v", where, element)
		}
	}
}
