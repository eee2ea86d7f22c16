package frontier_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"paretoboard/internal/frontier"
)

type points = []frontier.Point

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(a), math.Abs(b)) }

// scatter draws points from a small grid, so that ties are common.
func scatter(random *rand.Rand) points {
	drawn := make(points, 1+random.IntN(14))
	for i := range drawn {
		drawn[i] = frontier.Point{X: float64(10 * (1 + random.IntN(12))), Y: float64(100 * (1 + random.IntN(12)))}
	}
	return drawn
}

func TestIndexesEqualBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	atLeast := func(a, b float64, lower bool) bool { return a == b || (a < b) == lower }
	for range 2000 {
		all, goal := scatter(random), frontier.Goal{LowerX: random.IntN(2) == 0, LowerY: random.IntN(2) == 0}
		var want []int
		for i, p := range all {
			beats := func(q frontier.Point) bool {
				return q != p && atLeast(q.X, p.X, goal.LowerX) && atLeast(q.Y, p.Y, goal.LowerY)
			}
			if !slices.ContainsFunc(all, beats) {
				want = append(want, i)
			}
		}
		got := frontier.Indexes(all, goal)
		if !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Fatalf("frontier of %v for %+v is %v, want %v", all, goal, got, want)
		}
		for i := 1; i < len(got); i++ {
			if !atLeast(all[got[i]].X, all[got[i-1]].X, goal.LowerX) {
				t.Fatalf("frontier %v of %v doesn't run from the worst X to the best", got, all)
			}
		}
	}
}

func TestAt(t *testing.T) {
	front := frontier.Of(points{{60, 100}, {20, 1600}, {30, 300}, {40, 400}})
	for target, want := range map[float64]frontier.Reading{
		5:    {Basis: frontier.Measured, Y: 1600, Best: 0},
		20:   {Basis: frontier.Measured, Y: 1600, Best: 0},
		30:   {Basis: frontier.Interpolated, Y: 800, Best: 1},
		40:   {Basis: frontier.Measured, Y: 400, Best: 1},
		50:   {Basis: frontier.Interpolated, Y: 200, Best: 2},
		60:   {Basis: frontier.Measured, Y: 100, Best: 2},
		60.1: {Basis: frontier.Unreachable},
	} {
		if got := front.At(target); got.Basis != want.Basis || got.Best != want.Best || !near(got.Y, want.Y) {
			t.Errorf("At(%v) = %+v, want %+v", target, got, want)
		}
	}
	if got := frontier.Of(nil).At(1); got.Basis != frontier.Unreachable {
		t.Errorf("an empty frontier reads %+v", got)
	}
}

func TestCompare(t *testing.T) {
	base := points{{10, 800}, {20, 400}, {30, 200}, {40, 100}}
	for name, c := range map[string]struct {
		base, head points
		verdict    frontier.Verdict
		narrowed   bool
	}{
		"empty base":             {nil, base, frontier.Incomparable, false},
		"empty head":             {base, nil, frontier.Incomparable, true},
		"within the threshold":   {base, scaled(base, 1.04), frontier.Unchanged, false},
		"better throughout":      {base, scaled(base, 1.06), frontier.Improved, false},
		"worse throughout":       {base, scaled(base, 0.94), frontier.Regressed, false},
		"peak fell by over 10%":  {base, scaled(base, 0.89), frontier.Regressed, true},
		"one third much better":  {base, points{{10, 800}, {20, 400}, {30, 200}, {40, 125}}, frontier.Improved, false},
		"tilted":                 {base, points{{10, 1200}, {20, 420}, {30, 190}, {40, 70}}, frontier.Mixed, false},
		"other points, one line": {base, points{{10, 800}, {40, 100}}, frontier.Unchanged, false},
		"fast end dropped":       {base, base[:3], frontier.Unchanged, true},
		"under half the points":  {append(points{{5, 50}}, base...), points{{10, 800}, {40, 100}}, frontier.Unchanged, true},
		"ranges only touch":      {base, points{{40, 900}, {50, 800}}, frontier.Improved, false},
	} {
		if got := frontier.Compare(c.base, c.head, frontier.DefaultThreshold); got.Verdict != c.verdict || got.Narrowed != c.narrowed {
			t.Errorf("%s: got %+v, want %s and narrowed %v", name, got, c.verdict, c.narrowed)
		}
	}
}

func TestCompareAveragesInLogSpace(t *testing.T) {
	// The ratio doubles with each third, from 1 to 8, so its geometric mean in each is √2 times that at the start.
	got := frontier.Compare(points{{10, 1600}, {40, 100}}, points{{10, 1600}, {40, 800}}, frontier.DefaultThreshold)
	want := [3]float64{math.Sqrt2 - 1, 2*math.Sqrt2 - 1, 4*math.Sqrt2 - 1}
	if !near(got.Change, want[1]) || !slices.EqualFunc(got.Thirds[:], want[:], near) || got.Low != 10 || got.High != 40 {
		t.Errorf("got %+v, want change %v and thirds %v over 10 to 40", got, want[1], want)
	}
}

func TestCompareProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	measurable := 0
	for range 2000 {
		a, b, k := scatter(random), scatter(random), 0.25+3*random.Float64()
		if len(slices.Compact(frontier.Of(a))) > 1 {
			if same := frontier.Compare(a, a, 0); same.Verdict != frontier.Unchanged || same.Change != 0 || same.Narrowed {
				t.Fatalf("%v against itself: %+v", a, same)
			}
			if c := frontier.Compare(a, scaled(a, k), 0.05); !near(c.Change, k-1) || !near(c.Thirds[0], k-1) || !near(c.Thirds[2], k-1) {
				t.Fatalf("%v scaled by %v: %+v", a, k, c)
			}
		}
		there, back := frontier.Compare(a, b, 0.05), frontier.Compare(b, a, 0.05)
		if there.Overlaps() != back.Overlaps() || !near((1+there.Change)*(1+back.Change), 1) {
			t.Fatalf("swapping %v and %v doesn't invert the ratio: %+v and %+v", a, b, there, back)
		}
		if there.Overlaps() {
			measurable++
		}
	}
	if measurable < 200 {
		t.Errorf("only %d pairs had a range in common", measurable)
	}
}

func scaled(all points, k float64) points {
	out := slices.Clone(all)
	for i := range out {
		out[i].Y *= k
	}
	return out
}

func TestAChangeThatOverflowsIsIncomparable(t *testing.T) {
	tiny, huge := []frontier.Point{{X: 10, Y: 2e-300}, {X: 50, Y: 1e-300}}, []frontier.Point{{X: 10, Y: 2e300}, {X: 50, Y: 1e300}}
	if got := frontier.Compare(tiny, huge, frontier.DefaultThreshold); got != (frontier.Comparison{Verdict: frontier.Incomparable}) {
		t.Errorf("got %+v, which JSON may not hold", got)
	}
}
