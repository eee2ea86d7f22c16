package ingest

import (
	"cmp"
	"fmt"

	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// MovedSeries is one of the two series of a [model.AliasMove], with its current curve before and after. Either may be nil.
type MovedSeries struct {
	model.Series
	Before, After *Curve
}

// DescribeMove says what moving some results does to the charts. run is that of into's curve afterwards.
func DescribeMove(from, into MovedSeries, results int, run *string) model.AliasMove {
	count := func(c *Curve) int {
		if c == nil {
			return 0
		}
		return c.Marks.Count()
	}
	// A series that keeps the results of its other spellings is compared with what is left of it.
	loss := cmp.Or(describeLoss(into.Before, into.After), describeLoss(from.Before, cmp.Or(from.After, into.After)))
	return model.AliasMove{
		From: from.Series, Into: into.Series, Results: results, Run: run, Narrowed: loss != "", Loss: loss,
		FromPoints: count(from.Before), IntoPoints: count(into.Before), Points: count(into.After),
	}
}

// describeLoss says how a curve is narrowed, or is "" if it isn't.
func describeLoss(before, after *Curve) string {
	base, head := before.Points(), after.Points()
	was, is := frontier.Ends(base), frontier.Ends(head)
	switch {
	case !frontier.Narrowed(base, head):
		return ""
	case is.X < (1-frontier.NarrowingFall)*was.X:
		return fmt.Sprintf("top interactivity falls from %s to %s tok/s", number.Format(was.X), number.Format(is.X))
	case is.Y < (1-frontier.NarrowingFall)*was.Y:
		return fmt.Sprintf("peak throughput falls from %s to %s tok/s per GPU", number.Format(was.Y), number.Format(is.Y))
	default:
		return fmt.Sprintf("%d points become %d", len(base), len(head))
	}
}
