package plot

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/frontier"
)

func texts(ticks []tick) string {
	words := make([]string, len(ticks))
	for i, tick := range ticks {
		words[i] = tick.text
	}
	return strings.Join(words, " | ")
}

func day(text string) float64 {
	date, _ := time.Parse(time.DateOnly, text)
	return At(date)
}

func TestTicks(t *testing.T) {
	for _, test := range []struct {
		scale scale
		most  int
		want  string
	}{
		{scale{Linear, 0, 105}, 6, "0 | 20 | 40 | 60 | 80 | 100"},
		{scale{Linear, 0, 4200}, 5, "0 | 1,000 | 2,000 | 3,000 | 4,000"},
		{scale{Linear, 0, 16000}, 5, "0 | 5k | 10k | 15k"},
		{scale{Linear, 0, 2.1e6}, 5, "0 | 500k | 1M | 1.5M | 2M"},
		{scale{Linear, 0.25, 0.72}, 5, "0.3 | 0.4 | 0.5 | 0.6 | 0.7"},
		{scale{Log, 0.04, 6}, 8, "0.05 | 0.1 | 0.2 | 0.5 | 1 | 2 | 5"},
		{scale{Log, 0.9, 2e5}, 6, "1 | 10 | 100 | 1k | 10k | 100k"},
		{scale{Log, 41, 79}, 5, "50 | 60 | 70"},
		{scale{Time, day("2025-10-17"), day("2026-04-02")}, 6, "Nov 2025 | Dec | Jan 2026 | Feb | Mar | Apr"},
		{scale{Time, day("2026-02-27"), day("2026-03-02")}, 5, "27 Feb 2026 | 28 Feb | 1 Mar | 2 Mar"},
	} {
		if got := texts(test.scale.ticks(test.most)); got != test.want {
			t.Errorf("ticks of %v = %s, want %s", test.scale, got, test.want)
		}
	}
}

func TestScalesHoldTheirDataAndTicksKeepApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		kind := []Kind{Linear, Log}[random.IntN(2)]
		low := math.Pow(10, 12*random.Float64()-4)
		values := []float64{low, low * math.Pow(10, 5*random.Float64()*random.Float64()), math.NaN(), math.Inf(1)}
		s, most := fit(Axis{Kind: kind}, values), 5+random.IntN(8)
		for _, v := range values[:2] {
			if at := s.at(v); at < 0 || at > 1 || math.Abs(s.value(at)/v-1) > 1e-9 {
				t.Fatalf("%v puts %v at %v, which it reads as %v", s, v, at, s.value(at))
			}
		}
		ticks := s.ticks(most)
		if len(ticks) < 2 {
			t.Fatalf("%v has the ticks %s", s, texts(ticks))
		}
		for i := 1; i < len(ticks); i++ {
			from, to := s.at(ticks[i-1].value), s.at(ticks[i].value)
			if from < -1e-9 || to > 1+1e-9 || to-from < 0.4/float64(most) || ticks[i].text == ticks[i-1].text {
				t.Fatalf("%v crowds or loses its ticks, of at most %d: %s", s, most, texts(ticks))
			}
		}
	}
}

func randomFrontier(random *rand.Rand) frontier.Frontier {
	points := make([]Point, 2+random.IntN(10))
	size := 100 + 5000*random.Float64()
	for i := range points {
		x := 5 + 150*random.Float64()
		points[i] = Point{X: x, Y: size * math.Exp(-x/50) * (0.7 + 0.6*random.Float64())}
	}
	return frontier.Of(points)
}

func estimated(rule frontier.Rule, points ...Point) Line {
	samples := make([]frontier.Sample, len(points))
	for i, p := range points {
		samples[i] = frontier.Sample{Point: p, Layout: 1 + i%2, Concurrency: 2 * (len(points) - i)}
	}
	e := frontier.NewEstimator(samples, rule)
	return Line{Path: e.Frontier, Estimate: e.Line}
}

// What a reader measures on the chart must be what a ranking computes, whatever the rule and the scales.
func TestTheDrawnLineIsTheEstimate(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for i := range 320 {
		line := estimated(frontier.Rules[i/4%4], randomFrontier(random)...)
		kinds := []Kind{Linear, Log}
		d := newDrawing(&Figure{X: Axis{Kind: kinds[i%2]}, Y: Axis{Kind: kinds[i/2%2]}, Lines: []Line{line}})
		stroke := d.traces[0].whole[0]
		for j := 1; j < len(stroke); j++ {
			from, to, share := stroke[j-1], stroke[j], random.Float64()
			x := d.x.value(from.x + share*(to.x-from.x))
			drawn, want := from.y+share*(to.y-from.y), d.spot(Point{X: x, Y: line.Estimate(x).Y}).y
			if upright := to.x-from.x < 0.002; !upright && math.Abs(drawn-want) > 0.004 {
				t.Fatalf("at %v the line of %v is drawn at %v of the height, want %v", x, line.Path, drawn, want)
			}
		}
	}
}

func TestAWideGapLooksUncertain(t *testing.T) {
	line := estimated(frontier.ByLayout, Point{X: 20, Y: 4000}, Point{X: 30, Y: 3200}, Point{X: 300, Y: 100}, Point{X: 310, Y: 90})
	d := newDrawing(&Figure{X: Axis{Max: 1000}, Lines: []Line{line}})
	var got []string
	for _, strokes := range [][][]spot{d.traces[0].sure, d.traces[0].rough, d.traces[0].bands} {
		var ranges []string
		for _, stroke := range strokes {
			right := slices.MaxFunc(stroke, func(a, b spot) int { return int(math.Copysign(1, a.x-b.x)) })
			ranges = append(ranges, fmt.Sprintf("%.0f-%.0f", 1000*stroke[0].x, 1000*right.x))
		}
		got = append(got, strings.Join(ranges, " "))
	}
	if diff := cmp.Diff([]string{"20-30 300-310", "30-300", "30-300"}, got); diff != "" {
		t.Errorf("the sure stretches, the rough ones and the bands:\n%s", diff)
	}
}

func TestStepsHoldUntilTheyBreak(t *testing.T) {
	p := projection{x: scale{Linear, 0, 10}, y: scale{Linear, 0, 10}}
	got := pathData(p.trace([]Point{{X: 1, Y: 2}, {X: 3, Y: 4}, {X: 5, Y: math.NaN()}, {X: 7, Y: 6}, {X: 9, Y: 6}}, Steps))
	if want := "M1000,8000 3000,8000 3000,6000 5000,6000M7000,4000 9000,4000 9000,4000"; got != want {
		t.Errorf("path = %s, want %s", got, want)
	}
}

func TestLabelsNeverOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 20 {
		figure := Figure{Rules: []Rule{{X: 50, Label: "Target"}, {X: 51, Label: "Deprecated"}}}
		for i := range 1 + random.IntN(60) {
			line := Line{Path: randomFrontier(random), Label: fmt.Sprintf("GPU%d %s", i, strings.Repeat("word ", random.IntN(5))), Short: "GPU"}
			for _, point := range line.Path {
				line.Marks = append(line.Marks, Mark{Point: point, Label: "TP8 @64"})
			}
			figure.Lines = append(figure.Lines, line)
		}
		for _, text := range newDrawing(&figure).textLayouts() {
			labels, named := slices.Clone(text.rules), 0
			for _, of := range text.lines {
				if labels = append(labels, of.marks...); of.name != nil {
					labels, named = append(labels, *of.name), named+1
				}
			}
			if want := min(len(figure.Lines), 3); named < want {
				t.Errorf("%s: %d of %d lines are named, want at least %d", text.class, named, len(figure.Lines), want)
			}
			checkApart(t, labels, text.breakpoint, 1, 1)
			checkApart(t, labels, text.breakpoint, 1+random.Float64(), 1+random.Float64())
		}
	}
}

// checkApart stretches a plot area as a browser does, moving each label by its pinned point.
func checkApart(t *testing.T, labels []label, r breakpoint, wider, taller float64) {
	t.Helper()
	var boxes []box
	for _, l := range labels {
		dx, dy := l.at.x*r.width*(wider-1), l.at.y*r.height*(taller-1)
		b := box{l.box.left + dx, l.box.top + dy, l.box.right + dx, l.box.bottom + dy}
		if slices.ContainsFunc(boxes, b.overlaps) || !(&placer{width: r.width * wider, height: r.height * taller}).holds(b) {
			t.Fatalf("%s, stretched by %v × %v: %q at %v overlaps a label or the edge", r.class, wider, taller, l.text, b)
		}
		boxes = append(boxes, b)
	}
}

func TestGapSplitsWhereFrontiersCross(t *testing.T) {
	base := Line{Path: []Point{{X: 0, Y: 1600}, {X: 40, Y: 100}}} // halves every 10
	head := estimated(frontier.Log, Point{X: 10, Y: 1600}, Point{X: 31, Y: 100 * math.Pow(4, -0.1)})
	var got []string
	for _, area := range Gap(base, head) {
		last := len(area.Base) - 1
		got = append(got, fmt.Sprintf("%.0f to %.0f over %.0f to %.0f: %v", area.Head[0], area.Head[last], area.Base[0], area.Base[last], area.Gain))
	}
	want := []string{"{10 1600} to {20 400} over {10 800} to {20 400}: true", "{20 400} to {31 87} over {20 400} to {31 187}: false"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if areas := Gap(base, Line{Path: []Point{{X: 50, Y: 90}, {X: 60, Y: 80}}}); areas != nil {
		t.Errorf("frontiers with no range in common have the gap %v", areas)
	}
}

func TestParseZoom(t *testing.T) {
	if got, err := ParseZoom("20, 80,0,5e3"); err != nil || got != (Zoom{Min: Point{X: 20}, Max: Point{X: 80, Y: 5000}}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"1,2,3", "1,2,3,4,x", "2,1,3,4", "1,2,3,3", "0,0,0,1", "-1,2,3,4", "NaN,2,3,4", "1,Inf,3,4", "0,1e-320,0,1"} {
		if zoom, err := ParseZoom(text); err == nil {
			t.Errorf("%q reads as %v", text, zoom)
		}
	}
}

func TestOddFiguresDrawOnlyNumbers(t *testing.T) {
	line := Line{Label: "a", Path: []Point{{X: 0, Y: -1}, {X: 1e-300, Y: 1e300}, {X: 5, Y: 5}, {X: 5, Y: 5}, {X: 9, Y: 1e-90}, {X: math.NaN()}}}
	for _, point := range line.Path {
		line.Marks = append(line.Marks, Mark{Point: point, Label: "b", Spread: line.Path})
	}
	for _, axis := range []Axis{{}, {Kind: Log}, {Kind: Time}, {Kind: Log, Max: 3}, {Min: 5, Max: 5.00001}} {
		for _, lines := range [][]Line{nil, {line}, {{Label: "c", Path: []Point{{}}}}} {
			var svg strings.Builder
			y := axis
			if y.Kind == Time {
				y = Axis{}
			}
			if err := Draw(Figure{X: axis, Y: y, Lines: lines}).Render(t.Context(), &svg); err != nil {
				t.Fatal(err)
			}
			if text := svg.String(); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
				t.Errorf("axis %+v: %s", axis, text)
			}
		}
	}
}
