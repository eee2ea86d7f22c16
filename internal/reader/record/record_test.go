package record

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/transform"
)

func TestNumbers(t *testing.T) {
	points, commas := &locale{decimalPoint: true}, &locale{decimalComma: true, delimiter: ';'}
	for _, c := range []struct {
		text   string
		locale *locale
		want   string
	}{
		{" 1.234 ", nil, "1.234"},
		{"1E-3", nil, "0.001"},
		{"-0", nil, "0"},
		{"0,125", nil, "0.125"},
		{"1,234,567.5", nil, "1.2345675e+06"},
		{"1 234,5", nil, "1234.5"},
		{"1,234", nil, "ambiguous"},
		{"1,234", points, "1234"},
		{"1,234", commas, "1.234"},
		{"1.234", commas, "1234"},
		{"1.234", &locale{delimiter: ';'}, "ambiguous"},
		{"1.234", &locale{delimiter: ';', decimalPoint: true, decimalComma: true}, "ambiguous"},
		{"1.234", &locale{delimiter: ',', decimalPoint: true, decimalComma: true}, "ambiguous"},
		{"0,1", &locale{delimiter: ','}, "not a number"},
		{"0,1", &locale{delimiter: ',', decimalComma: true}, "0.1"},
		{"1,234", &locale{serialEpoch: epoch1900}, "ambiguous"},
		{"1.234", &locale{serialEpoch: epoch1900}, "ambiguous"},
		{"N/A", nil, "missing"},
		{"-inf", nil, "missing"},
		{"250ms", nil, "not a number"},
		{"0x10", nil, "not a number"},
		{"1_000", nil, "not a number"},
		{"1,2,3", nil, "not a number"},
		{"50%", nil, "not a number"},
	} {
		value, ok, err := Field{Type: Text, Raw: c.text, locale: c.locale}.Number()
		got := fmt.Sprint(value)
		if !ok {
			got = "missing"
		}
		if err != nil && strings.Contains(err.Error(), "is "+c.want) {
			continue
		}
		if got != c.want || err != nil {
			t.Errorf("%q in %+v: got %s, %v, want %s", c.text, c.locale, got, err, c.want)
		}
	}
}

func TestDates(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026-06-17T00:00:00Z": {"2026-06-17", "2026/6/17", "20260617", "17.06.26", "6/17/2026", "17-06-2026", "Wed, 17 Jun 2026", "june 17th, 2026"},
		"2026-06-17T14:30:00Z": {
			"20260617-143000", "2026-06-17 16:30:00+02:00", "2026-06-17 14:30:00 UTC", "2026-06-17T09:30:00-0500", "6/17/2026 2:30 pm",
			"Wed, 17 Jun 2026 14:30:00 GMT", "1781706600", "1781706600000",
		},
		"2026-06-02T00:00:00Z": {"2.6.2026"},
		"ambiguous":            {"2/6/2026", "26-06-17"},
		"not a date":           {"yesterday", "2026-02-30", "2026-06-17 14:30 PST", "46190"},
		"not between":          {"0026-06-17"},
	} {
		for _, text := range texts {
			date, err := NewField("date", text).Date()
			if err == nil && date.Format(time.RFC3339) != want || err != nil && !strings.Contains(err.Error(), "is "+want) {
				t.Errorf("%q: got %v, %v, want %s", text, date, err, want)
			}
		}
	}
}

func TestJSONIsFlattened(t *testing.T) {
	var got []string
	err := JSON(strings.NewReader(`{"A b": {"c": [{"d": "\u00e9"}, true], "e": NaN}, "generated_texts": ["x"], "f": -1}`), func(r *Record) error {
		for _, f := range r.Fields {
			got = append(got, fmt.Sprintf("%s=%s/%d", f.Key, f.Raw, f.Items))
		}
		return nil
	})
	if want := "a_b.c=/2 a_b.c.0.d=é/0 a_b.c.1=true/0 a_b.e=/0 generated_texts=/1 f=-1/0"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %v, %v, want %s", got, err, want)
	}
}

// FuzzStrictJSON holds that the rewriting of a short text doesn't depend on where reads end, and keeps the meaning of valid JSON.
func FuzzStrictJSON(f *testing.F) {
	f.Add("{\"a\\\"NaN\" : [NaN, -Infinity,-1, \"\\\\\"],\n\"b\": Infinity}\ufeff\n{")
	f.Add(`{"a": [1, "NaN \" x"], "b": -2}`)
	f.Fuzz(func(t *testing.T, text string) {
		whole, err := io.ReadAll(transform.NewReader(strings.NewReader(text), &strictJSON{}))
		if err != nil {
			t.Fatal(err)
		}
		if pieces, _ := io.ReadAll(transform.NewReader(iotest.OneByteReader(strings.NewReader(text)), &strictJSON{})); len(text) < 256 && string(pieces) != string(whole) {
			t.Errorf("got %q a byte at a time, and %q at once", pieces, whole)
		}
		before, after := jsontext.Value(text), jsontext.Value(whole)
		if before.Compact() == nil && (after.Compact() != nil || string(before) != string(after)) {
			t.Errorf("got %s, want %s", after, before)
		}
	})
}

// FuzzFlatRows holds that the quick reading of flat rows gives what the decoder alone does, errors included.
func FuzzFlatRows(f *testing.F) {
	const row = `{"A b": -1.5e+3, "c":"é", "d" : true,"e":null, "f": "", "g": 0}`
	for _, odd := range []string{row, `{"a":01}`, `{"a":1.}`, `{"a":-}`, `{"a":1e}`, `{"a":"\n"}`, `{"a":NaN}`, `{"a":{"b":1}}`, `{"a":1,}`, `{}`, `{"a":truex}`, "{\"a\":\"\n"} {
		f.Add("[" + row + ",\n" + odd + ", " + row + "," + row + "]")
		f.Add(row + "\n" + odd + "\n" + row + row)
	}
	f.Add("[" + row + row + "]")
	f.Add(row + "," + row)
	f.Add("[" + strings.Repeat(row+",", 200) + "]")
	// The decoder quotes only the first byte of a character that the end of its buffer cuts in two.
	quotedCharacter := regexp.MustCompile(`'[^']+'`)
	message := func(err error) string { return quotedCharacter.ReplaceAllString(fmt.Sprint(err), "") }
	f.Fuzz(func(t *testing.T, text string) {
		var got [2]strings.Builder
		note := func(i int) func(*Record) error {
			return func(r *Record) error {
				fmt.Fprintln(&got[i], r.Row, r.Fields, message(r.Err))
				return nil
			}
		}
		quick, slow := scanJSON(strings.NewReader(text), note(0)), (&jsonScanner{yield: note(1)}).decode(strings.NewReader(text))
		if got[0].String() != got[1].String() || message(quick) != message(slow) {
			t.Errorf("got %s%v, want %s%v", &got[0], quick, &got[1], slow)
		}
	})
}

func FuzzValues(f *testing.F) {
	for _, seed := range []string{"1.234,5", "17/06/2026 2:30 PM", "June 2nd, 2026", "1e308", "46175.5"} {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, commas bool) {
		field := Field{Type: Text, Raw: text, locale: &locale{decimalComma: commas, dayFirst: commas}}
		if value, ok, _ := field.Number(); ok {
			if again, _, err := NewField("", fmt.Sprint(value)).Number(); again != value {
				t.Errorf("%q is %v, which reads as %v, %v", text, value, again, err)
			}
		}
		if date, _ := field.Date(); !date.IsZero() {
			if again, err := NewField("", date.Format(time.RFC3339Nano)).Date(); !again.Equal(date) {
				t.Errorf("%q is %v, which reads as %v, %v", text, date, again, err)
			}
		}
	})
}
