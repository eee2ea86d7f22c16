package spreadsheet_test

import (
	"testing"

	"paretoboard/internal/spreadsheet"
)

func TestDefuseSurvivesARoundTrip(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "plain": "plain", "a=b": "a=b", "'": "'", "'quoted'": "'quoted'",
		"=1+1": "'=1+1", "--tp 4": "'--tp 4", "+1": "'+1", "@x": "'@x", "\t=1": "'\t=1", "'=1": "''=1",
	} {
		if got := spreadsheet.Defuse(text); got != want || spreadsheet.Restore(got) != text {
			t.Errorf("%q is defused as %q and restored as %q, want %q", text, got, spreadsheet.Restore(got), want)
		}
	}
}
