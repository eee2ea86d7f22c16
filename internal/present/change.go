package present

import (
	"cmp"
	"fmt"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// ChangePath is that of a change's page.
func ChangePath(id string) string { return "/changes/" + id }

// Change says what changed, such as "5.0% slower at the 8 points measured again".
func Change(c *model.Change) string {
	switch {
	case c.Kind == model.Stale:
		return "no run since " + string(model.DayOf(c.Date)) + ", though it used to run " + every(*c.UsualDays)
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

// ChangeSentence describes a change on its own, with its series and its state. Its names are users' text.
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

// AgainstNoise compares the size of a change with the least that counts in its series.
func AgainstNoise(c *model.Change) string {
	switch times := number.Fixed(c.Strength(), 1) + " times the "; {
	case c.Strength() == 0:
		return "Beyond any noise"
	case c.Kind == model.Accuracy:
		return times + number.Fixed(100**c.Limit, 1) + " points that chance explains"
	default:
		return times + Percent(*c.Limit) + " that noise explains"
	}
}

// Causes lists what came in with a change, in one line. It is empty where nothing is on record.
func Causes(causes analysis.Causes) string {
	var parts []string
	for _, d := range causes.Recipe {
		parts = append(parts, cmp.Or(d.Name, string(d.Part))+" "+Usage(d, d.Base, Verbatim)+" → "+Usage(d, d.Head, Verbatim))
	}
	for _, entry := range causes.Changelog {
		text := strings.Join(entry.Description, ", ")
		if entry.Link == model.InferredLink {
			text += " (inferred)"
		}
		parts = append(parts, text)
	}
	if commits := causes.Commits; commits != nil {
		parts = append(parts, "commits "+commits.From+" to "+commits.To)
	}
	return strings.Join(parts, "; ")
}

// ChangeTitle is [Change] at the start of a line.
func ChangeTitle(c *model.Change) string {
	return strings.TrimSuffix(sentence([]string{Change(c)}), ".")
}
