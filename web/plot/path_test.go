package plot

import (
	"slices"
	"testing"
)

func TestThinningKeepsBriefChanges(t *testing.T) {
	t.Parallel()
	path := make([]Point, 10_000)
	for i := range path {
		path[i] = Point{X: float64(i), Y: float64(100 + i%3)}
	}
	path[1234].Y, path[7777].Y = 60, 140
	figure := Figure{X: Axis{Kind: Linear}, Y: Axis{Kind: Linear}, Lines: []Line{{Path: path}}}
	kept := project(&figure).thin(path)
	if len(kept) > 1200 {
		t.Errorf("%d points are kept, want at most 3 for each of 400 columns", len(kept))
	}
	for _, i := range []int{1234, 7777, len(path) - 1} {
		if !slices.Contains(kept, path[i]) {
			t.Errorf("%v is lost", path[i])
		}
	}
}
