package curve

import (
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// Estimator reads the summary on the default axes. It agrees with that of the curve's [Plot].
func (s Summary) Estimator(rule frontier.Rule) frontier.Estimator {
	return frontier.NewEstimator(s.Samples(), rule)
}

// Samples places the standing results that have both metrics on the default axes.
func (s Summary) Samples() []frontier.Sample {
	samples := make([]frontier.Sample, 0, len(s))
	for i := range s {
		if s[i].Placed() {
			samples = append(samples, s[i].Sample())
		}
	}
	return samples
}

// Placed reports whether the mark stands for its point, and has both metrics.
func (m *Mark) Placed() bool { return !m.Repeat && m.X > 0 && m.Y > 0 }

// Sample places the mark on the default axes.
func (m *Mark) Sample() frontier.Sample {
	return frontier.Sample{Point: frontier.Point{X: m.X, Y: m.Y}, Layout: int(m.Layout), Concurrency: int(m.Concurrency)}
}

// Estimator reads a plot of a throughput against an interactivity. [Plot.Line] reads one on any axes.
func (p Plot) Estimator(rule frontier.Rule) frontier.Estimator {
	return frontier.NewEstimator(p.samples(), rule)
}

// samples numbers the layouts in their order, which is that of the placed points.
func (p Plot) samples() []frontier.Sample {
	samples, layout := make([]frontier.Sample, len(p.Placed)), 0
	for i, point := range p.Placed {
		if i == 0 || point.Layout != p.Placed[i-1].Layout {
			layout++
		}
		samples[i] = frontier.Sample{Point: frontier.Point{X: point.X, Y: point.Y}, Layout: layout, Concurrency: point.Concurrency}
	}
	return samples
}

// Rule gives the rule that applies on these axes. The rule by layout rests on Little's law, so it needs a speed per
// user across and a throughput, or something that follows from one, up. Elsewhere the log line stands in for it.
func (a Axes) Rule(asked frontier.Rule) frontier.Rule {
	if asked != frontier.ByLayout && asked != "" {
		return asked
	}
	speed := a.X.Group == model.Interactivity[model.Median].Group || a.X.Group == model.TPOT[model.Median].Group
	if rate := a.Y.Group == model.TotalThroughput.Group || !a.Y.Stored(); speed && rate {
		return frontier.ByLayout
	}
	return frontier.Log
}

// Line is the frontier of a plot, or the best of those of several, to be read in the units of the axes.
type Line struct {
	envelope frontier.Envelope
	// across and up make higher better. Each is its own inverse.
	across, up func(float64) float64
}

// Line estimates by a rule, or by the one that [Axes.Rule] puts in its place.
func (p Plot) Line(rule frontier.Rule) *Line { return BestLine([]Plot{p}, rule) }

// BestLine is [Plot.Line] for the best of one or more plots on the same axes.
func BestLine(plots []Plot, rule frontier.Rule) *Line {
	axes := plots[0].Axes
	same, reciprocal := func(v float64) float64 { return v }, func(v float64) float64 { return 1 / v }
	line, byLayout := &Line{across: same, up: same}, axes.Rule(frontier.ByLayout) == frontier.ByLayout
	if rule = axes.Rule(rule); axes.X.Better == model.Lower {
		line.across = reciprocal
		if rule != frontier.ByLayout {
			line.across, byLayout = func(v float64) float64 { return -v }, false
		}
	}
	if axes.Y.Better == model.Lower {
		line.up = reciprocal
	}
	for _, plot := range plots {
		samples := plot.samples()
		for i := range samples {
			s := &samples[i]
			if s.X, s.Y = line.across(s.X), line.up(s.Y); !byLayout {
				s.Layout = 0
			}
		}
		line.envelope = append(line.envelope, frontier.NewEstimator(samples, rule))
	}
	return line
}

// At reads the line at a target, as [frontier.Estimator.At] does.
func (l *Line) At(x float64) frontier.Estimate {
	e, _ := l.envelope.At(l.across(x))
	return l.convert(e)
}

// Drawn reads the line for drawing, as [frontier.Estimator.Line] does.
func (l *Line) Drawn(x float64) frontier.Estimate {
	e, _ := l.envelope.Line(l.across(x))
	return l.convert(e)
}

// Stretches says which of the plots is the best in which range, from the worst X to the best.
func (l *Line) Stretches() []frontier.Stretch {
	stretches := l.envelope.Stretches()
	for i, s := range stretches {
		stretches[i].From, stretches[i].To = l.across(s.From), l.across(s.To)
	}
	return stretches
}

func (l *Line) convert(e frontier.Estimate) frontier.Estimate {
	if e.Basis != frontier.Unreachable {
		low, high := l.up(e.Low), l.up(e.High)
		e.Y, e.Low, e.High = l.up(e.Y), min(low, high), max(low, high)
	}
	return e
}
