package parallel_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"paretoboard/internal/parallel"
)

func TestMapKeepsTheOrder(t *testing.T) {
	for _, size := range []int{0, 1, 1000} {
		items, want := make([]int, size), make([]string, size)
		for i := range items {
			items[i], want[i] = i, strconv.Itoa(i)
		}
		if got := parallel.Map(items, strconv.Itoa); !slices.Equal(got, want) {
			t.Errorf("%d items give %v", size, got)
		}
	}
}

func TestAPanicInMapIsTheCallers(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "broken") {
			t.Errorf("recovered %s", cause)
		}
	}()
	parallel.Map(make([]int, 100), func(int) int { panic(errBroken) })
}
