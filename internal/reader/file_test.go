package reader

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
)

// The writers of these archives can't fail, as they write to memory.

func gzipped(text string) string {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = io.WriteString(w, text)
	w.Close()
	return file.String()
}

// zipped packs pairs of a name and a content. So do tarred and form.
func zipped(pairs ...string) string {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for pair := range slices.Chunk(pairs, 2) {
		member, _ := w.Create(pair[0])
		_, _ = io.WriteString(member, pair[1])
	}
	w.Close()
	return file.String()
}

func tarred(pairs ...string) string {
	var file bytes.Buffer
	w := tar.NewWriter(&file)
	for pair := range slices.Chunk(pairs, 2) {
		_ = w.WriteHeader(&tar.Header{Name: pair[0], Size: int64(len(pair[1]))})
		_, _ = io.WriteString(w, pair[1])
	}
	w.Close()
	return file.String()
}

func form(pairs ...string) string {
	var file bytes.Buffer
	w := multipart.NewWriter(&file)
	for pair := range slices.Chunk(pairs, 2) {
		part, _ := w.CreateFormFile("file", pair[0])
		_, _ = io.WriteString(part, pair[1])
	}
	w.Close()
	return file.String()
}

func TestArchivesGiveTheirResultsAndListTheRest(t *testing.T) {
	vocabulary := object{}
	for i := range 21_000 {
		vocabulary[fmt.Sprint("t", i)] = i
	}
	foreign := []string{
		"server.log", "[2026-06-02 14:30] started, on 4 GPUs\n{\"a\": 1}\n", "dict.log", "{'a': 1}", "empty.txt", "", "gpu.csv", "time,watts\n1,2\n",
		"config.json", `{"model": "m", "hardware": "h200", "tp": 4}`, "job.json", `{"hw": "h200", "conc": 4}`, "__MACOSX/._a.json", "\x00\x05\x16\x07",
		"requests.jsonl", strings.Repeat("{\"latency\": 1}\n", 500), "tokenizer.json", vocabulary.String(),
	}
	var ignored []string
	for pair := range slices.Chunk(foreign, 2) {
		ignored = append(ignored, pair[0])
	}
	files := slices.Concat(foreign, []string{"out/agg_1k1k.json.gz", gzipped(ciRow2025.String()), "inner.zip", zipped("b.csv", cleanTable)})
	for name, body := range map[string]string{"zip": zipped(files...), "tar.gz": gzipped(tarred(files...)), "form": form(files...), "gzipped form": gzipped(form(files...))} {
		t.Run(name, func(t *testing.T) {
			reading := mustRead(t, body, "")
			if len(reading.Upload.Results) != 3 {
				t.Errorf("got %d results, want 3", len(reading.Upload.Results))
			}
			if diff := cmp.Diff(ignored, reading.Ignored); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestBrokenFilesAndArchives(t *testing.T) {
	row := ciRow.String()
	packed := gzipped(row)
	runRefusalCases(t, []refusalCase{
		{name: "a result cut short", body: zipped("a.json", row, "b.json", row[:20]), want: "b.json: row 1: the JSON ends too soon"},
		{name: "under any name", body: zipped("a.json", row, "b.out", row[:len(row)-1]), want: "b.out: row 1"},
		{name: "an empty result", body: zipped("a.json", row, "b.json", ""), want: "b.json: the file is empty"},
		{name: "a first row that is none", body: zipped("a.json", "[{},"+row+"]"), want: "a.json: row 1: is in no known format"},
		{name: "deep within", body: tarred("x.zip", zipped("a.json", ciRow.with("conc", 0).String())), want: "x.zip/a.json: row 1: conc"},
		{name: "only logs", body: zipped("a.log", "hello"), want: "no file of the upload holds results (it has a.log)"},
		{name: "an empty zip", body: zipped(), want: "no file of the upload holds results"},
		{name: "gzip cut short", body: packed[:len(packed)-20], want: "damaged or cut short"},
		{name: "a wrong checksum", query: "skip_invalid", body: packed[:len(packed)-8] + "00000000", want: "damaged or cut short"},
		{name: "zip cut short", body: zipped("a.json", row)[:100], want: "damaged or cut short"},
		{name: "tar cut short", body: tarred("a.json", row, "b.json", row)[:1100], want: "damaged or cut short"},
		{name: "form cut short", body: form("a.json", row)[:250], want: "damaged or cut short"},
		{name: "a damaged workbook", body: zipped("xl/workbook.xml", "<a>"), want: "the workbook is damaged"},
		{name: "a sheet cut short", body: sheetOf("<row><c t='str'><v>x</v></c>"), want: "the workbook is damaged (XML syntax error"},
		{name: "rows out of order", body: sheetOf(`<s><row r="2"/><row r="1"/></s>`), want: "row 1 is out of place"},
	})

	reading := mustRead(t, zipped("a.json", row, "b.json", row[:20]), "skip_invalid")
	if len(reading.Upload.Results) != 1 || reading.Skipped != 1 {
		t.Errorf("got %d results and %d skipped, want a broken file to be skipped whole", len(reading.Upload.Results), reading.Skipped)
	}
}

func TestNoFileIsLostToACut(t *testing.T) {
	row := flatRow.String()
	files := []string{"a.json", row, "b.json", row}
	for name, body := range map[string]string{"array": array(flatRow, flatRow), "zip": zipped(files...), "tar.gz": gzipped(tarred(files...)), "form": form(files...)} {
		for end := 0; end < len(body); end += 3 {
			if reading, err := read(t, body[:end], ""); err == nil && len(reading.Upload.Results) != 2 {
				t.Errorf("%s cut at %d of %d bytes: got %d results and no error", name, end, len(body), len(reading.Upload.Results))
			}
		}
	}
}

// sheetOf makes a workbook of the XML within one sheet.
func sheetOf(rows string) string {
	const schemas = "http://schemas.openxmlformats.org/"
	const packaging, office, spreadsheet = schemas + "package/2006/relationships", schemas + "officeDocument/2006/relationships", schemas + "spreadsheetml/2006/main"
	return zipped(
		"_rels/.rels", `<Relationships xmlns="`+packaging+`"><Relationship Id="1" Type="`+office+`/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml", `<workbook xmlns="`+spreadsheet+`" xmlns:r="`+office+`"><sheets><sheet name="a" sheetId="1" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships xmlns="`+packaging+`"><Relationship Id="1" Type="`+office+`/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
		"xl/sharedStrings.xml", `<sst xmlns="`+spreadsheet+`"><si><t>concurrency</t></si><si><r><t>total_tok</t></r><r><t>_s_per_gpu</t></r><rPh><t>x</t></rPh></si></sst>`,
		"customXml/item1.xml", "\xff\xfe<\x00a\x00/\x00>\x00", "xl/worksheets/sheet1.xml", rows)
}

func TestAFormFieldIsNotTakenForAParameter(t *testing.T) {
	body := strings.Replace(form("a.json", flatRow.String(), "x", "true"), `name="file"; filename="x"`, `name="dry_run"`, 1)
	_, err := read(t, body, "")
	if invalid, ok := errors.AsType[*model.Error](err); !ok || !strings.Contains(invalid.Message, "?dry_run=") {
		t.Errorf("got %v, want it to say where dry_run goes", err)
	}
}

func TestLimits(t *testing.T) {
	row := flatRow.String()
	nested := func(depth int) string {
		return appended(flatRow, `"x":`+strings.Repeat("[", depth-1)+strings.Repeat("]", depth-1))
	}
	mustRead(t, nested(64), "")

	layers := row
	for range 9 {
		layers = gzipped(layers)
	}
	var names strings.Builder
	for i := range 11_000 {
		fmt.Fprintf(&names, `,"x%d":1`, i)
	}
	var series strings.Builder
	for i := range maxSeries + 1 {
		fmt.Fprintf(&series, "%d,8,400\n", i)
	}
	runRefusalCases(t, []refusalCase{
		{name: "series", query: tableSetup, body: "variant,concurrency,total_tok_s\n" + series.String(), want: "limit of 50,000 series"},
		{name: "nesting", query: "skip_invalid", body: row + nested(65), want: "limit of 64 deep"},
		{name: "nesting of rows", body: strings.Repeat("[", 100), want: "limit of 64 deep"},
		{name: "nesting in a sheet", body: sheetOf(strings.Repeat("<a>", 100)), want: "limit of 64 deep"},
		{name: "layers", body: layers, want: "limit of 8 deep"},
		{name: "names", body: appended(flatRow, names.String()[1:]), want: "10,000 different names"},
		{name: "a long line", body: "concurrency,total_tok_s_per_gpu\n\"" + strings.Repeat("a", 2<<20), want: "limit of 1 MiB"},
		{name: "results", query: "skip_invalid", body: "[" + row + strings.Repeat(",0", maxRows) + "]", want: "limit of 200,000 results"},
	})
}
