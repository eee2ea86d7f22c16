package frontier_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"paretoboard/internal/frontier"
)

func sample(x, y float64, layout, concurrency int) frontier.Sample {
	return frontier.Sample{Point: frontier.Point{X: x, Y: y}, Layout: layout, Concurrency: concurrency}
}

// sweep draws a few layouts, each at doubling concurrencies, as a server whose TPOT grows with its load would give them.
func sweep(random *rand.Rand) []frontier.Sample {
	var samples []frontier.Sample
	for layout := range 1 + random.IntN(4) {
		gpus := float64(int(1) << layout)
		idle, perUser := (0.004+0.01*random.Float64())/math.Sqrt(gpus), (0.0005+0.001*random.Float64())/math.Sqrt(gpus)
		for n, first := 0, random.IntN(4); n < 1+random.IntN(7); n++ {
			concurrency := 2 << (first + n)
			x := (1 + 0.03*random.NormFloat64()) / (idle + perUser*math.Pow(float64(concurrency), 0.8))
			samples = append(samples, sample(x, 2*x*float64(concurrency)/gpus*(1+0.03*random.NormFloat64()), layout+1, concurrency))
		}
	}
	return samples
}

// jumble draws samples that follow no law, with ties.
func jumble(random *rand.Rand) []frontier.Sample {
	var samples []frontier.Sample
	for _, p := range scatter(random) {
		samples = append(samples, sample(p.X, p.Y, random.IntN(3), 4*random.IntN(8)))
	}
	return samples
}

func TestEstimatesByHand(t *testing.T) {
	const a, b = 1, 2
	three := []frontier.Sample{sample(20, 1600, a, 0), sample(40, 400, a, 0), sample(60, 100, a, 0)}
	// With Y = 32000 / X at every concurrency, the cubics are straight lines. At 25 they give 1280.
	powerLaw := []frontier.Sample{sample(20, 1600, a, 64), sample(40, 800, a, 16), sample(80, 400, a, 4)}
	bent := math.Pow(1280, 0.75) * math.Pow(25*math.Pow(0.6*math.Pow(80, 0.8)+0.4*math.Pow(20, 0.8), 1.25), 0.25)
	for name, c := range map[string]struct {
		samples []frontier.Sample
		rule    frontier.Rule
		x, want float64
	}{
		"log":  {three, frontier.Log, 30, 800},
		"none": {three, frontier.None, 30, 400},
		// The secants are -60 and -15, so the inner slope is -30 and the first -75.
		"cubic":               {three, frontier.Cubic, 30, 1000 + 20*(-75+30)/8.0},
		"cubic of two points": {three[:2], frontier.Cubic, 30, 1000},
		// The loads are 32 and 1, their powers 16 and 1, and 1/30 is a third of the way from 1/40 to 1/20.
		"two points of a layout":  {[]frontier.Sample{sample(20, 640, a, 0), sample(40, 40, a, 0)}, frontier.ByLayout, 30, 30 * math.Pow(6, 1.25)},
		"across two layouts":      {[]frontier.Sample{sample(20, 1600, a, 0), sample(40, 400, b, 0)}, frontier.ByLayout, 30, 800},
		"a layout above a point":  {append([]frontier.Sample{sample(24, 900, b, 8)}, powerLaw...), frontier.ByLayout, 25, bent},
		"exactly at such a point": {append([]frontier.Sample{sample(25, 900, b, 8)}, powerLaw...), frontier.ByLayout, 25, 900},
	} {
		e := frontier.NewEstimator(c.samples, c.rule)
		if got := e.At(c.x); math.Abs(got.Y/c.want-1) > 1e-8 {
			t.Errorf("%s: got %+v, want %v", name, got, c.want)
		}
	}
	if got := new(frontier.Estimator).At(1); got.Basis != frontier.Unreachable {
		t.Errorf("an empty curve reads %+v", got)
	}
}

func TestEveryRulePassesThroughTheFrontierAndNeverRises(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for i := range 1200 {
		samples, rule := [...]func(*rand.Rand) []frontier.Sample{sweep, jumble}[i%2](random), frontier.Rules[i/2%len(frontier.Rules)]
		e := frontier.NewEstimator(samples, rule)
		random.Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
		shuffled, before := frontier.NewEstimator(samples, rule), math.Inf(1)
		for n, p := range e.Frontier {
			if got := e.At(p.X); got != (frontier.Estimate{Reading: frontier.Reading{Basis: frontier.Measured, Y: p.Y, Best: n}, Low: p.Y, High: p.Y}) {
				t.Fatalf("%s reads %+v at %v of %v", rule, got, p, samples)
			}
			for step := 7.0; n > 0 && step >= 0; step-- {
				x := p.X - (p.X-e.Frontier[n-1].X)*step/8
				got := e.Line(x)
				if got.Y > before*(1+1e-8) || !(p.Y <= got.Low*(1+1e-12) && got.Low <= got.Y && got.Y <= got.High) || got != shuffled.Line(x) {
					t.Fatalf("%s reads %+v at %v of %v, after %v", rule, got, x, samples, before)
				}
				if before = got.Y; rule == frontier.Log && e.At(x).Reading != e.Frontier.At(x) {
					t.Fatalf("log reads %+v at %v of %v, want %+v", e.At(x), x, samples, e.Frontier.At(x))
				}
			}
		}
	}
}

// Moving a point 1% along X slides a steep stretch past the target, so the estimate is allowed to slide as far.
func TestAnEstimateMovesLittleWhenAPointDoes(t *testing.T) {
	const slip, slide, most = 0.99, 1.03, 1.08
	random := rand.New(rand.NewPCG(4, 4))
	left := 0
	for range 1500 {
		samples := sweep(random)
		moved := slices.Clone(samples)
		p := &moved[random.IntN(len(moved))]
		p.X, p.Y = p.X*slip, p.Y*slip
		before, after := frontier.NewEstimator(samples, frontier.ByLayout), frontier.NewEstimator(moved, frontier.ByLayout)
		if len(after.Frontier) < len(before.Frontier) {
			left++
		}
		for x := before.Frontier[0].X; x*slide < before.Frontier[len(before.Frontier)-1].X; x *= 1.04 {
			if got := after.Line(x).Y; got > most*before.Line(x/slide).Y || got < before.Line(x*slide).Y/most {
				t.Errorf("at %v, moving %v takes the estimate from %v to %v, on %v", x, *p, before.Line(x).Y, got, samples)
			}
		}
	}
	if left < 10 {
		t.Errorf("only %d points left their frontier", left)
	}
}

func TestAPointThatLeavesTheFrontierStillHoldsTheLine(t *testing.T) {
	for _, layout := range []int{1, 2} {
		read := func(x float64, rule frontier.Rule) float64 {
			e := frontier.NewEstimator([]frontier.Sample{sample(46, 2400, layout, 512), sample(x, 1400, 1, 32), sample(63, 950, 1, 16)}, rule)
			return e.At(52).Y
		}
		if change := read(45.8, frontier.Log) / read(46.2, frontier.Log); change < 1.4 {
			t.Errorf("the log line moves by a factor of %v only, so this tests nothing", change)
		}
		if change := read(45.8, frontier.ByLayout) / read(46.2, frontier.ByLayout); math.Abs(change-1) > 0.05 {
			t.Errorf("with the slow point in layout %d, the estimate moves by a factor of %v", layout, change)
		}
	}
}

func TestAbsurdSamplesGiveNumbers(t *testing.T) {
	samples := []frontier.Sample{sample(1e-300, 1e300, 1, 64), sample(1, 1, 1, 8), sample(0.5, 1e-300, 1, 16), sample(1e300, 1e-300, 1, 1)}
	for _, x := range []float64{1e-200, 0.7, 50, 1e200} {
		for _, rule := range []frontier.Rule{frontier.ByLayout, frontier.Cubic} {
			e := frontier.NewEstimator(samples, rule)
			if got := e.At(x); !(0 < got.Low && got.Low <= got.Y && got.Y <= got.High && got.High <= math.MaxFloat64) {
				t.Errorf("%s reads %+v at %v", rule, got, x)
			}
		}
	}
}

func TestRatio(t *testing.T) {
	measured := func(y float64) frontier.Estimate {
		return frontier.Estimate{Reading: frontier.Reading{Y: y}, Low: y, High: y}
	}
	unsure := frontier.Estimate{Reading: frontier.Reading{Y: 110}, Low: 95, High: 140}
	for name, c := range map[string]struct {
		ratio    frontier.Ratio
		tooClose bool
	}{
		"within noise":          {measured(101).Over(measured(100)), true},
		"beyond noise":          {measured(103).Over(measured(100)), false},
		"within an interval":    {unsure.Over(measured(100)), true},
		"below an interval":     {unsure.Over(measured(90)), false},
		"inside its wider half": {measured(135).Over(unsure), true},
		"at twice the price":    {measured(135).Over(unsure).Times(0.5), false},
	} {
		if c.ratio.TooClose() != c.tooClose || c.ratio.Inverse().TooClose() != c.tooClose {
			t.Errorf("%s: %+v, want too close to be %v", name, c.ratio, c.tooClose)
		}
	}
}

func BenchmarkEstimate(b *testing.B) {
	var samples []frontier.Sample
	for random := rand.New(rand.NewPCG(5, 5)); len(samples) != 12; {
		samples = sweep(random)
	}
	e := frontier.NewEstimator(samples, frontier.ByLayout)
	x := (e.Frontier[1].X + e.Frontier[2].X) / 2
	b.Run("new", func(b *testing.B) {
		for b.Loop() {
			frontier.NewEstimator(samples, frontier.ByLayout)
		}
	})
	b.Run("at", func(b *testing.B) {
		for b.Loop() {
			e.At(x)
		}
	})
}
