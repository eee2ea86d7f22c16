package present

import (
	"fmt"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// ChangePath is that of a change's page.
func ChangePath(id string) string { return "/changes/" + id }

// Change says what changed, such as "5.0% slower at the 8 points measured again".
func Change(c *model.Change) string {
	switch {
	case c.Kind == model.Stale:
		return "no run since " + string(model.DayOf(c.Date)) + ", after one " + every(*c.UsualDays)
	case c.Kind == model.Accuracy:
		return "accuracy on " + *c.Task + " fell from " + Percent(*c.BaseScore) + " to " + Percent(*c.Score)
	case c.Drift:
		return Shift(*c.Shift) + ", built up over several runs"
	default:
		return Shift(*c.Shift)
	}
}

func every(days float64) string {
	if days < 1.5 {
		return "every day"
	}
	return "about every " + number.Fixed(days, 0) + " days"
}

// ChangeSentence tells of a change on its own, with its series and its state. Its names are users' text.
func ChangeSentence(c *model.Change) string {
	what := SeriesName(c.Series) + ": " + Change(c)
	switch {
	case c.Kind == model.Stale:
		return what + "."
	case c.State == model.Recovered:
		return fmt.Sprintf("Recovered in run %s: %s, in run %s.", *c.RecoveredBy, what, c.Run)
	case c.State == model.Accepted:
		return fmt.Sprintf("Accepted: %s, since run %s.", what, c.Run)
	case c.State == model.Confirmed:
		return fmt.Sprintf("Confirmed by run %s: %s, since run %s.", *c.ConfirmedBy, what, c.Run)
	default:
		return fmt.Sprintf("Suspected: %s, in run %s.", what, c.Run)
	}
}
