package analysis

import (
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// PointResult is one result in the history of a point.
type PointResult struct {
	curve.Mark
	Run *model.Run
	// RecipeChanged is true where it was served otherwise than the published one before it.
	RecipeChanged bool
}

// PointHistory follows a result's layout, load and offloading through outlines, which come oldest first. Where a run has
// several recipes there, it takes the result's own, or else the best. The result itself is among them if it counts.
func PointHistory(r *model.Result, outlines []curve.Outline) []PointResult {
	own := curve.Summarize([]curve.Standing{{Result: r}}, r.Series.Workload, func(*model.Result) (layout, recipe int32) { return 0, 0 })[0]
	var history []PointResult
	seen := map[int64]bool{} // a run in mode append inherits results
	for _, outline := range outlines {
		var found *curve.Mark
		for i := range outline.Marks {
			mark := &outline.Marks[i]
			if outline.Series != r.Series || mark.Job != own.Job || mark.Repeat || seen[mark.Result] {
				continue
			}
			seen[mark.Result] = true
			if found == nil || mark.Result == r.ID || found.Result != r.ID && (mark.Point == own.Point || found.Point != own.Point && mark.Y > found.Y) {
				found = mark
			}
		}
		if found != nil {
			history = append(history, PointResult{*found, outline.Run, len(history) > 0 && history[len(history)-1].Recipe != found.Recipe})
		}
	}
	if r.Counts() && !seen[r.ID] {
		history = append(history, PointResult{Mark: own, Run: r.Run})
		slices.SortStableFunc(history, func(a, b PointResult) int { return a.Run.Compare(b.Run) })
	}
	return history
}
