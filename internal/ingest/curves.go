package ingest

import (
	"bytes"
	"cmp"
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/trend"
)

// CurveKey names the results that one run has in one series, by the store's ids.
type CurveKey struct{ Series, Run int32 }

// Curve is what is derived from the results that one run has in one series. It is a row of the table curves.
type Curve struct {
	CurveKey
	// Results counts the run's results in the series that aren't withdrawn, and Failed those of them that failed.
	Results, Failed int
	// Gone is true where the run has no result in the series at all, as after an alias has moved them.
	Gone bool
	// Marks starts with the run's own, of which there are Own. A charted run in mode append inherits the rest.
	Marks curve.Summary
	Own   int
	// SinceWhole is 0 for a curve that is stored whole. Otherwise it counts the own marks of the rows since the last such.
	SinceWhole int
	// Charted is true where the run is published, and has a result here that counts.
	Charted bool
	// Appends and Position are copied from the run.
	Appends  bool
	Position []byte
	Judgement
}

// Judgement is a charted curve compared with the one before it.
type Judgement struct {
	BaseRun int32
	// Verdict leaves out accuracy, which is no part of a curve.
	Verdict  frontier.Verdict
	Narrowed bool
	// Trend is the state of the series after the curve.
	Trend trend.State
	// KeptPoints is true where the curve has every point of the one before it. It is not stored.
	KeptPoints bool
}

func (j *Judgement) equal(other *Judgement) bool {
	return j.BaseRun == other.BaseRun && j.Verdict == other.Verdict && j.Narrowed == other.Narrowed && bytes.Equal(j.Trend.Encode(), other.Trend.Encode())
}

// NewCurve derives a curve from all the results that a run has in a series. ids gives the ids of a result's layout
// and recipe. The curve has no place in history until [Curve.SetRun] gives it one.
func NewCurve(key CurveKey, workload string, results []*model.Result, ids func(*model.Result) (layout, recipe int32)) *Curve {
	results = curve.WithoutRedundant(results)
	c := &Curve{CurveKey: key, Gone: len(results) == 0, Marks: curve.Summarize(curve.Resolve(results), workload, ids)}
	c.Own = len(c.Marks)
	for _, r := range results {
		if !r.Withdrawn {
			c.Results++
		}
		if r.Failed && !r.Withdrawn {
			c.Failed++
		}
	}
	return c
}

// SetRun copies the date, status and mode of the curve's run, and drops what the curve took from the one before it.
func (c *Curve) SetRun(run *model.Run) {
	c.Marks, c.SinceWhole, c.Judgement = c.OwnMarks(), 0, Judgement{}
	c.Charted, c.Appends, c.Position = run.Status == model.Published && c.Own > 0, run.Mode == model.Append, run.Position()
}

// OwnMarks leaves out the marks that the curve inherits.
func (c *Curve) OwnMarks() curve.Summary { return c.Marks[:c.Own] }

// Points places a curve, which may be nil, on the default axes.
func (c *Curve) Points() []frontier.Point {
	if c == nil {
		return nil
	}
	return c.Marks.Points()
}

// Compare orders curves by the ids of their series, then oldest first.
func (c *Curve) Compare(other *Curve) int {
	if c.Series != other.Series {
		return cmp.Compare(c.Series, other.Series)
	}
	return bytes.Compare(c.Position, other.Position)
}

// PreviewAsPublished gives a curve that isn't charted the marks and the judgement that it would have after a base,
// which may be nil.
func (c *Curve) PreviewAsPublished(base *Curve) {
	if !c.Charted && c.Own > 0 {
		l := newLineage(cmp.Or(base, &Curve{}))
		l.add(c)
		c.Marks = l.marks()
	}
}

// ToJudge gives the marks of a curve, which may be nil.
func (c *Curve) ToJudge() judge.Curve {
	if c == nil {
		return judge.Curve{}
	}
	return judge.Curve{Marks: c.Marks, Own: c.Own}
}

// Eventful reports whether the curve starts, confirms or undoes a change of its series.
func (c *Curve) Eventful() bool { return len(c.Trend.Findings) > 0 }

// Span holds the first and the last position at which a series' charted curves changed.
type Span struct{ First, Last []byte }

// Spans finds the span of each series among some curves, as they were before a change and as they are after it.
func Spans(changed []*Curve) map[int32]Span {
	spans := map[int32]Span{}
	for _, c := range changed {
		if !c.Charted {
			continue
		}
		s, seen := spans[c.Series]
		if !seen || bytes.Compare(c.Position, s.First) < 0 {
			s.First = c.Position
		}
		if !seen || bytes.Compare(c.Position, s.Last) > 0 {
			s.Last = c.Position
		}
		spans[c.Series] = s
	}
	return spans
}

// Chain makes each charted curve follow the one before it. changed are the new curves, and neighbours some stored ones:
// from the one before a series' span, with all its marks, to any after it. A partial curve is left with only its own, unless it is the last.
//
// It returns the neighbours that came out different, and the position of the latest curve of each series where that
// may have changed, which is nil if no curve is left. Where the last neighbour of a series may have come out different,
// so may the curves after it: rest holds the span from which to go on.
func Chain(changed, neighbours []*Curve, spans map[int32]Span) (affected []*Curve, latest map[int32][]byte, rest map[int32]Span) {
	stored := make(map[*Curve]Curve, len(neighbours))
	for _, c := range neighbours {
		stored[c] = *c
	}
	latest, rest = make(map[int32][]byte, len(spans)), map[int32]Span{}
	for series := range spans {
		latest[series] = nil
	}
	chain := slices.DeleteFunc(slices.Concat(changed, neighbours), func(c *Curve) bool { return !c.Charted })
	slices.SortFunc(chain, (*Curve).Compare)
	unchanged := false // whether the curve before is known to be as it was, with all that it inherits
	var l *lineage
	for i, c := range chain {
		span := spans[c.Series]
		if i == 0 || chain[i-1].Series != c.Series {
			l = newLineage(&Curve{})
		}
		if latest[c.Series] = c.Position; bytes.Compare(c.Position, span.Last) > 0 {
			delete(latest, c.Series)
		}
		if bytes.Compare(c.Position, span.First) < 0 {
			l = newLineage(c) // the curve before the change
			continue
		}
		base := l.last
		if l.add(c); c.IsPartial() && (i+1 == len(chain) || chain[i+1].Series != c.Series) {
			c.Marks = l.marks()
		}
		was, isStored := stored[c]
		differs := isStored && (!was.equal(&c.Judgement) || was.SinceWhole != c.SinceWhole || !slices.Equal(was.StoredMarks(), c.StoredMarks()))
		if differs {
			affected = append(affected, c)
		}
		afterSpan := bytes.Compare(base.Position, span.Last) > 0
		unchanged = isStored && !differs && (!c.IsPartial() || afterSpan && unchanged)
		if delete(rest, c.Series); isStored && !unchanged {
			next := append(slices.Clone(c.Position), 0)
			rest[c.Series] = Span{next, next}
		}
	}
	return affected, latest, rest
}
