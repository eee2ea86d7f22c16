package model_test

import (
	"testing"
	"time"

	"paretoboard/internal/model"
)

func TestRunOrder(t *testing.T) {
	day := model.Day("2026-06-02").Start()
	ordered := []*model.Run{{ID: "zebra", Date: day.Add(-time.Second)}}
	for _, id := range []string{"0", "9", "10", "010", "99999999999999999999999", "-1", "2026-06-02", "Z", "a", "pr-10", "pr-9"} {
		ordered = append(ordered, &model.Run{ID: id, Date: day})
	}
	for i, a := range ordered {
		for _, b := range ordered[i+1:] {
			if a.Compare(b) >= 0 || b.Compare(a) <= 0 {
				t.Errorf("%q doesn't come before %q", a.ID, b.ID)
			}
		}
	}
}

func TestParseAsOf(t *testing.T) {
	for text, want := range map[string]string{
		"2026-06-02":                     "2026-06-02T23:59:59.999999Z",
		"2026-06-02T14:30:00Z":           "2026-06-02T14:30:00Z",
		"2026-06-02 14:30":               "2026-06-02T14:30:00Z",
		"2026-06-02T14:30:00 02:00":      "2026-06-02T12:30:00Z",
		"2026-06-02T14:30:00.123456789z": "2026-06-02T14:30:00.123456Z",
		"02/06/2026":                     "",
		"2026-02-30":                     "",
		"0001-01-01":                     "",
	} {
		got, err := model.ParseAsOf(text)
		if (err != nil) != (want == "") || err == nil && got.Format(time.RFC3339Nano) != want {
			t.Errorf("ParseAsOf(%q) = %v, %v; want %q", text, got, err, want)
		}
	}
}
