package curve

import (
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// Outline is a published curve without its results: enough to read it at a target, and cheap to load for all of history.
type Outline struct {
	Series model.Series
	Run    *model.Run
	// Frontier is on the default axes, and Points counts all the points of the curve.
	Frontier frontier.Frontier
	Points   int
	// Images lists the images that the points were served from.
	Images []string
	// Narrowed is true where the run narrowed the curve before it.
	Narrowed bool
}
