package export_test

import (
	"strings"
	"testing"
	"time"

	"paretoboard/internal/export"
)

type line struct {
	text   string
	count  int
	number float64
	at     time.Time
}

var lines = export.Table[line]{
	export.TextColumn("text", func(l line) string { return l.text }),
	export.CountColumn("count", func(l line) int { return l.count }),
	export.NumberColumn("=number", func(l line) (float64, bool) { return l.number, l.number >= 0 }),
	export.BoolColumn("even", func(l line) bool { return l.count%2 == 0 }),
	export.TimeColumn("at", func(l line) time.Time { return l.at }),
}

func TestTextFormats(t *testing.T) {
	rows := []line{
		{"plain", 3, 1_000_000.0000000001, time.Date(2026, 6, 2, 14, 30, 0, 500_000_000, time.UTC)},
		{"=\"a\",\nb", 0, 2.5e-9, time.Time{}},
		{"", 2, -1, time.Time{}},
	}
	objects := []string{
		`{"text":"plain","count":3,"=number":1000000.0000000001,"even":false,"at":"2026-06-02T14:30:00.5Z"}`,
		`{"text":"=\"a\",\nb","count":null,"=number":2.5e-09,"even":true,"at":null}`,
		`{"text":null,"count":2,"=number":null,"even":true,"at":null}`,
	}
	for _, c := range []struct {
		format      export.Format
		want, empty string
	}{
		{
			export.CSV,
			"text,count,'=number,even,at\nplain,3,1000000.0000000001,false,2026-06-02T14:30:00.5Z\n\"'=\"\"a\"\",\nb\",,2.5e-09,true,\n,2,,true,\n",
			"text,count,'=number,even,at\n",
		},
		{export.JSON, "[" + strings.Join(objects, ",\n") + "]", "[]"},
		{export.JSONLines, strings.Join(objects, "\n") + "\n", ""},
	} {
		for want, rows := range map[string][]line{c.want: rows, c.empty: nil} {
			var got strings.Builder
			if err := lines.WriteAll(&got, c.format, rows); err != nil || got.String() != want {
				t.Errorf("%s: got %q, %v; want %q", c.format.Extension, got.String(), err, want)
			}
		}
	}
}
