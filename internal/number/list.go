package number

import (
	"fmt"
	"strings"
)

// FirstOf joins the first names, and counts the rest: "a, b and 3 more".
func FirstOf(names []string, shown int) string {
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// AtMost is [FirstOf] for a place with room for so many items, of which the count takes one.
func AtMost(names []string, room int) string {
	if len(names) > room {
		room--
	}
	return FirstOf(names, room)
}
