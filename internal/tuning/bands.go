package tuning

import (
	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// Band is a range of interactivity in which one recipe, on one layout, has the best measured throughput.
type Band struct {
	// From and To bound it, in tokens/s per user. From is 0 for the slowest band.
	From, To float64
	// Points are its results on the frontier, slowest first.
	Points []curve.Placed
}

// Bands cuts the frontier of all the points of some curves wherever another recipe or layout takes the lead by more
// than noise. It rests on measured points that lost no requests, as a recipe that is recommended should have been seen to work.
func Bands(curves []*curve.Curve) (bands []Band) {
	type seriesRecipe struct {
		model.Series
		model.Recipe
	}
	var placed []curve.Placed
	var points []frontier.Point
	byRecipe := map[seriesRecipe][]curve.Placed{}
	for _, c := range curves {
		for _, p := range c.Plot(curve.Axes{}, model.Costs{}).Placed {
			if key := (seriesRecipe{p.Series, p.Recipe}); !p.LostRequests() {
				placed, points, byRecipe[key] = append(placed, p), append(points, frontier.Point{X: p.X, Y: p.Y}), append(byRecipe[key], p)
			}
		}
	}
	var last curve.Placed
	for _, i := range frontier.Indexes(points, frontier.Goal{}) {
		point := placed[i]
		if last.Result != nil && (point.Series != last.Series || point.Recipe != last.Recipe) {
			point = withinNoiseOf(point, byRecipe[seriesRecipe{last.Series, last.Recipe}])
		}
		switch {
		case point.X <= last.X:
			continue
		case last.Result == nil || point.Series != last.Series || point.Layout != last.Layout || point.Recipe != last.Recipe ||
			point.KVOffload != last.KVOffload || point.Fingerprint != last.Fingerprint:
			bands = append(bands, Band{From: last.X})
		}
		band := &bands[len(bands)-1]
		band.To, band.Points, last = point.X, append(band.Points, point), point
	}
	return bands
}

// withinNoiseOf returns one of the others that is within noise of the leader on both axes, or else the leader.
func withinNoiseOf(leader curve.Placed, others []curve.Placed) curve.Placed {
	for _, other := range others {
		if (1+frontier.Noise)*other.X >= leader.X && (1+frontier.Noise)*other.Y >= leader.Y {
			return other
		}
	}
	return leader
}
