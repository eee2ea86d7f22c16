package ingest

import (
	"cmp"

	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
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
	narrows := func(before, after *Curve) bool {
		return frontier.Compare(before.Points(), after.Points(), frontier.DefaultThreshold).Narrowed
	}
	return model.AliasMove{
		From: from.Series, Into: into.Series, Results: results, Run: run,
		FromPoints: count(from.Before), IntoPoints: count(into.Before), Points: count(into.After),
		// A series that keeps the results of its other spellings is compared with what is left of it.
		Narrowed: narrows(into.Before, into.After) || narrows(from.Before, cmp.Or(from.After, into.After)),
	}
}
