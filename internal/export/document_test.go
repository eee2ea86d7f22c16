package export_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"paretoboard/internal/export"
)

type shelf struct {
	name  string
	books []book
}

type book struct {
	name   string
	author *author
}

type author struct {
	Name string `json:"name" doc:"As printed."`
	Born *int   `json:"born,omitzero"`
}

func TestOneShapeGivesJSONAndCSVAndASchema(t *testing.T) {
	books := export.Object(
		export.Table[book]{export.TextColumn("name", func(b book) string { return b.name }).NotNull()},
		export.Child("author", "", func(b book) *author { return b.author }, export.Table[*author]{
			export.TextColumn("name", func(a *author) string { return a.Name }),
		}),
	)
	document := export.Object(
		export.Table[shelf]{
			export.TextColumn("name", func(s shelf) string { return s.name }).Enum("top"),
			export.CountColumn("count", func(s shelf) int { return len(s.books) }),
		},
		export.Rows("books", func(s shelf) []book { return s.books }, books),
		export.Value("owner", "", func(shelf) *author { return nil }),
	).Document(shelf{"top", []book{{"a", &author{Name: "x"}}, {"b", nil}}})

	encode := func(value any) string {
		text, err := json.Marshal(value, json.Deterministic(true))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	table := func(d export.Document) string {
		var text strings.Builder
		if err := d.Write(&text, export.CSV); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	reordered := document.StartingWith("count name")
	schemas := export.Schemas{}
	properties, _ := document.Schema(schemas)["properties"].(map[string]any)
	for got, want := range map[string]string{
		encode(document):            `{"name":"top","count":2,"books":[{"name":"a","author":{"name":"x"}},{"name":"b","author":null}],"owner":null}`,
		table(document):             "name,author_name,count\na,x,2\nb,,2\n",
		table(reordered):            "count,name,author_name\n2,a,x\n2,b,\n",
		encode(properties["name"]):  `{"enum":["top",null],"nullable":true,"type":"string"}`,
		encode(properties["owner"]): `{"allOf":[{"$ref":"#/components/schemas/export_test.author"}],"nullable":true}`,
		encode(schemas["export_test.author"]): `{"properties":{"born":{"nullable":true,"type":"integer"},"name":{"description":"As printed.","type":"string"}},` +
			`"required":["name"],"type":"object"}`,
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
