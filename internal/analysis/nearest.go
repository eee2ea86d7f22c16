package analysis

import (
	"math"

	"paretoboard/internal/model"
)

// NearestWorkload gives the workload among some series whose lengths are nearest to those of a workload, by the ratios
// of input and of output. It is empty where the workload, or all of theirs, have no fixed lengths.
func NearestWorkload(workload string, series []model.Series) (nearest string) {
	isl, osl, fixed := model.Lengths(workload)
	least, seen := math.Inf(1), map[string]bool{}
	for _, s := range series {
		if !fixed || seen[s.Workload] {
			continue
		}
		seen[s.Workload] = true
		if i, o, ok := model.Lengths(s.Workload); ok {
			distance := math.Hypot(math.Log(float64(i)/float64(isl)), math.Log(float64(o)/float64(osl)))
			if distance < least {
				nearest, least = s.Workload, distance
			}
		}
	}
	return nearest
}
