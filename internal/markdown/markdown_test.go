package markdown

import "testing"

func TestTextStaysText(t *testing.T) {
	for _, test := range []struct{ text, code, cell string }{
		{"", "", ""},
		{"@everyone <b>", "`@everyone <b>`", "`@everyone <b>`"},
		{"a|b", "`a|b`", "`a\\|b`"},
		{"two\n\n# lines", "`two # lines`", "`two # lines`"},
		{"`a`` b", "``` `a`` b ```", "``` `a`` b ```"},
	} {
		if got := Code(test.text); got != test.code {
			t.Errorf("Code(%q) = %q, want %q", test.text, got, test.code)
		}
		if got := Cell(test.text); got != test.cell {
			t.Errorf("Cell(%q) = %q, want %q", test.text, got, test.cell)
		}
	}
}
