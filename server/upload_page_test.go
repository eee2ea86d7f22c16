package server_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"paretoboard/internal/model"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// gpuless is a table that lacks its hardware and precision.
const gpuless = `model,workload,framework,tp,concurrency,total_tok_s_per_gpu,tpot_median_s
dsr1,1k1k,vllm,8,4,100,0.01
dsr1,1k1k,vllm,8,16,200,0.02
`

// sendUploadForm posts the upload form as a browser without script does. files has a name, then its content, and so on.
func sendUploadForm(browser *servertest.Server, fields url.Values, files ...string) *servertest.Reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for file := range slices.Chunk(files, 2) {
		part, _ := form.CreateFormFile("file", file[0])
		_, _ = io.WriteString(part, file[1])
	}
	for name, values := range fields {
		for _, value := range values {
			_ = form.WriteField(name, value)
		}
	}
	_ = form.Close()
	return browser.With("Content-Type", form.FormDataContentType()).Post("/upload", body.Bytes())
}

// filledIn gives the fields of a reply's upload form, with some changed. changes has a name, then its value, and so on.
func filledIn(reply *servertest.Reply, changes ...string) url.Values {
	fields := url.Values{}
	reply.HTML().Find("#upload-form input:not([type=file], [type=checkbox]:not([checked]))").Each(func(_ int, input *goquery.Selection) {
		fields.Add(input.AttrOr("name", ""), input.AttrOr("value", ""))
	})
	for change := range slices.Chunk(changes, 2) {
		fields.Set(change[0], change[1])
	}
	return fields
}

// confirmed is filledIn after a press of the button that stores.
func confirmed(reply *servertest.Reply, changes ...string) url.Values {
	return filledIn(reply, append(changes, "confirm", reply.HTML().Find("button[name=confirm]").AttrOr("value", "none"))...)
}

func wantStoredResults(t *testing.T, s *servertest.Server, want ...string) {
	t.Helper()
	var got []string
	for _, row := range s.Get("/api/v1/results.csv").Want(http.StatusOK).CSV() {
		got = append(got, row["hardware"]+" "+row["concurrency"])
	}
	if !slices.Equal(got, want) {
		t.Errorf("the chart has %q, want %q", got, want)
	}
}

func TestUploadWithoutScriptOnTwoServers(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	browser := s.SignIn(s.Token(model.ScopePublish))

	asking := sendUploadForm(browser, nil, "sweep.csv", gpuless, "server.log", "INFO started\n").Want(http.StatusUnprocessableEntity)
	wantTexts(t, asking.HTML(), "#upload-asked label > span", "hardware", "precision")
	mistyped := sendUploadForm(browser, filledIn(asking, "hardware", "h200", "precision", "fp8", "date", "soon")).Want(http.StatusBadRequest, "date")
	preview := sendUploadForm(browser, filledIn(mistyped, "date", "2026-06-02")).Want(http.StatusOK, "2 new results", "server.log", "2026-06-02")
	if rows := preview.HTML().Find("#upload-preview tbody tr"); rows.Length() != 2 || !strings.Contains(rows.Last().Text(), "TP8") {
		t.Errorf("the preview is %q", rows.Text())
	}

	changed := sendUploadForm(browser, confirmed(preview, "hardware", "b200")).Want(http.StatusOK, "Nothing is stored yet", "B200")
	wantStoredResults(t, s)

	browser.URL = servertest.StartOn(t, s.Store, server.Config{}).URL
	stored := sendUploadForm(browser, confirmed(changed)).Want(http.StatusSeeOther)
	wantStoredResults(t, s, "b200 4", "b200 16")
	page := browser.Get(stored.Header.Get("Location")).Want(http.StatusOK, "2 added", "sweep.csv and 1 more").HTML()
	if link := page.Find("#upload-change a").AttrOr("href", ""); link != "/?model=dsr1&workload=1k1k" {
		t.Errorf("the results are said to be at %q", link)
	}

	withdrawn := browser.Submit(page.Find("#uploads form").AttrOr("action", ""), nil).Want(http.StatusSeeOther)
	browser.Get(withdrawn.Header.Get("Location")).Want(http.StatusOK, "is withdrawn")
	wantStoredResults(t, s)
}

func TestUploadPageLeavesOutBadRowsOnlyWhenTold(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	browser := s.SignIn(servertest.AdminToken)
	given := url.Values{"hardware": {"h200"}, "precision": {"fp8"}, "flags": {"--a 1 \\\r\n  --b 2"}}

	refused := sendUploadForm(browser, given, "<b>.csv", strings.Replace(gpuless, ",16,", ",<i>many,", 1)).Want(http.StatusUnprocessableEntity)
	if page := refused.HTML(); !strings.Contains(page.Find("#upload-faults").Text(), "<b>.csv: row 2: concurrency") || page.Find("main b, main i").Length() > 0 {
		t.Errorf("the problems are shown as %q", page.Find("#upload-faults").Text())
	}
	preview := sendUploadForm(browser, filledIn(refused, "skip_invalid", "true")).Want(http.StatusOK, "1 new result, 1 left out")
	sendUploadForm(browser, confirmed(preview)).Want(http.StatusSeeOther)
	wantStoredResults(t, s, "h200 4")
}

func TestColumnsAreAssignedOnThePage(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	browser := s.SignIn(servertest.AdminToken)
	const sheet = "Model,Dataset,GPU,Engine,Quantization,# GPUs,Users,Throughput (tok/s),TPOT (ms)\ndsr1,chat,h200,vllm,fp8,8,4,800,10\n"

	asking := sendUploadForm(browser, nil, "sweep.csv", sheet).Want(http.StatusUnprocessableEntity)
	likely := asking.HTML().Find("details[open] #upload-columns optgroup[label=Likely] option:first-child")
	fields := filledIn(asking)
	fields["column"] = append(likely.Map(func(_ int, option *goquery.Selection) string { return option.AttrOr("value", "") }), "")
	preview := sendUploadForm(browser, fields).Want(http.StatusOK, "1 new result")
	wantTexts(t, preview.HTML(), "#upload-columns option[selected]", "total_tok_s (the whole server's input and output)", "tpot_median_ms")

	fields["confirm"] = confirmed(preview)["confirm"]
	sendUploadForm(browser, fields).Want(http.StatusSeeOther)
	if row := s.Get("/api/v1/results.csv").CSV()[0]; row["total_tok_s_per_gpu"] != "100" || row["tpot_median_s"] != "0.01" {
		t.Errorf("stored %v", row)
	}
	link := browser.Get("/upload").HTML().Find("a[download]").AttrOr("href", "")
	browser.Get(link).Want(http.StatusOK, "total_tok_s,")
}

func TestFilesTooLargeToCarryAreChosenAgain(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	browser := s.SignIn(servertest.AdminToken)
	noise := make([]byte, 5<<20)
	_, _ = rand.Read(noise)
	files := []string{"profile.bin", "\x00\x00\x00\x00" + string(noise), "sweep.csv", gpuless}

	preview := sendUploadForm(browser, url.Values{"hardware": {"h200"}, "precision": {"fp8"}}, files...).Want(http.StatusOK, "Choose them again")
	sendUploadForm(browser, confirmed(preview)).Want(http.StatusBadRequest, "No file is chosen")
	sendUploadForm(browser, confirmed(preview), "sweep.csv", gpuless).Want(http.StatusOK, "Nothing is stored yet")
	sendUploadForm(browser, confirmed(preview), files...).Want(http.StatusSeeOther)
	wantStoredResults(t, s, "h200 4", "h200 16")
}

func TestACandidateTokenCannotPublishThroughThePage(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	browser := s.SignIn(s.Token(model.ScopeCandidate))
	given := url.Values{"hardware": {"h200"}, "precision": {"fp8"}, "run": {"7"}, "status": {"published"}}
	sendUploadForm(browser, given, "sweep.csv", gpuless).Want(http.StatusForbidden, "upload-review")
	if page := sendUploadForm(browser, url.Values{}, "sweep.csv", gpuless).HTML(); page.Find("#upload-asked [name=run]").Length() != 1 || page.Find("[name=status]").Length() != 0 {
		t.Error("a candidate token must be asked for a run, and offered no status")
	}
	browser.Submit("/uploads/"+s.Upload("hardware=h200&precision=fp8", gpuless).Upload+"/withdraw", nil).Want(http.StatusForbidden)
	wantStoredResults(t, s, "h200 4", "h200 16")
}

func TestAnAdminMergesAndPartsNamesOnTheCatalogPage(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	browser := s.SignIn(servertest.AdminToken)
	s.Upload("hardware=h2000&precision=fp8", gpuless)
	wantTexts(t, browser.Get("/catalog?kind=hardware").Want(http.StatusOK).HTML(), "#catalog tbody tr:first-child :has(.badge) .badge", "only in results")

	alias := url.Values{"kind": {"hardware"}, "alias": {"h2000"}, "key": {"h200"}}
	wantRedirect(t, browser.Submit("/catalog/aliases", alias), "/catalog?kind=hardware")
	wantStoredResults(t, s, "h200 4", "h200 16")
	browser.Get("/catalog?kind=hardware").Want(http.StatusOK, "Remove the alias h2000")

	wantRedirect(t, browser.Submit("/catalog/aliases/remove", alias), "/catalog?kind=hardware")
	wantStoredResults(t, s, "h2000 4", "h2000 16")
	wantTexts(t, browser.Get("/events").Want(http.StatusOK).HTML(), "#events code", "alias.remove", "alias.add", "upload.add")
}
