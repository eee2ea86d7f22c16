package server

// The lengths of a page of runs, uploads or events in the API. Those of results are longer.
const (
	defaultListLength = 100
	maxListLength     = 1000
)

// cutPage takes a list that was read with one item more than a page holds. If that item is there, next is the id after
// which the following page starts.
func cutPage[Item any](items []Item, length int, id func(Item) string) (page []Item, next string) {
	if len(items) <= length {
		return items, ""
	}
	return items[:length], id(items[length-1])
}
