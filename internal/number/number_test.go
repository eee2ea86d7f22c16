package number

import (
	"math"
	"testing"
)

func TestNumbersReadWell(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{FirstOf([]string{"a", "b"}, 2), "a, b"},
		{FirstOf([]string{"a", "b", "c"}, 2), "a, b and 1 more"},
		{AtMost([]string{"a", "b"}, 2), "a, b"},
		{AtMost([]string{"a", "b", "c"}, 2), "a and 2 more"},
		{Format(0), "0"},
		{Format(0.012345), "0.0123"},
		{Format(4.5), "4.50"},
		{Format(9.994), "9.99"},
		{Format(9.996), "10.0"},
		{Format(999.6), "1,000"},
		{Format(1234567.8), "1,234,568"},
		{Format(-1234.5678), "−1,235"},
		{Format(3e-9), "3.00e-09"},
		{Format(math.NaN()), Missing},
		{Change(0.1234), "+12.3%"},
		{Change(-0.05), "−5.0%"},
		{Change(-0.0001), "0.0%"},
		{Count(1, "run"), "1 run"},
		{Count(1462, "result"), "1,462 results"},
		{Count(2, "series"), "2 series"},
		{WithUnit(0.5, "$"), "$0.500"},
		{WithUnit(1500, "tok/s"), "1,500 tok/s"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
