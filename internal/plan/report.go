package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"paretoboard/internal/markdown"
	"paretoboard/internal/number"
	"paretoboard/internal/tuning"
)

const noChanges = "No recipe's points or image changed."

// Text writes the diff for a terminal.
func (d Diff) Text() string {
	if len(d.Recipes) == 0 {
		return noChanges + "\n"
	}
	var text strings.Builder
	for _, recipe := range d.Recipes {
		fmt.Fprintf(&text, "%s: %s\n", recipe.Key, recipe.summary()+d.hoursOf(recipe.Key))
		for _, field := range recipe.Fields {
			fmt.Fprintf(&text, "  %s: %s → %s\n", field.Key, cmp.Or(field.Before, "none"), cmp.Or(field.After, "none"))
		}
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		for _, layout := range recipe.Layouts {
			if len(layout.Dropped) > 0 {
				fmt.Fprintf(table, "  - %s\t%s\t%s\n", layout.Workload, layout.Layout, Join(layout.Dropped))
			}
			if len(layout.Added) > 0 {
				fmt.Fprintf(table, "  + %s\t%s\t%s\n", layout.Workload, layout.Layout, Join(layout.Added))
			}
		}
		_ = table.Flush() // A strings.Builder takes whatever it is given.
		text.WriteString("\n")
	}
	return text.String() + d.summary() + "\n" + d.hoursNote()
}

// Markdown writes the diff for a comment on a pull request.
func (d Diff) Markdown() string {
	if len(d.Recipes) == 0 {
		return noChanges + "\n"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "**%s**\n", d.summary())
	for _, recipe := range d.Recipes {
		fmt.Fprintf(&text, "\n### %s\n\n- %s\n", markdown.Code(recipe.Key), recipe.summary()+d.hoursOf(recipe.Key))
		for _, field := range recipe.Fields {
			fmt.Fprintf(&text, "- %s: %s → %s\n", field.Key, cmp.Or(markdown.Code(field.Before), "none"), cmp.Or(markdown.Code(field.After), "none"))
		}
		if len(recipe.Layouts) > 0 {
			text.WriteString("\n| Workload | Layout | Concurrency added | Concurrency dropped |\n| --- | --- | --- | --- |\n")
		}
		for _, layout := range recipe.Layouts {
			fmt.Fprintf(&text, "| %s | %s | %s | %s |\n", layout.Workload, markdown.Cell(layout.Layout), Join(layout.Added), Join(layout.Dropped))
		}
	}
	if note := d.hoursNote(); note != "" {
		text.WriteString("\n" + note)
	}
	return text.String()
}

func (d Diff) summary() string {
	return fmt.Sprintf("Changed: %d of %s. In all: %s, %s%s.", len(d.Recipes), number.Count(d.After.Recipes+d.removed(), "recipe"),
		fromTo(d.Before.Points, d.After.Points, "point"), fromTo(d.Before.Jobs, d.After.Jobs, "job"), d.hoursOf(""))
}

// hoursOf continues a sentence with the GPU-hours of a recipe, or for the empty key of the plan, where they are known.
func (d Diff) hoursOf(key string) string {
	if d.Hours[1] == nil {
		return ""
	}
	var sums [2]tuning.Hours
	for side, hours := range d.Hours {
		if sums[side] = hours[key]; key == "" {
			for _, key := range slices.Sorted(maps.Keys(hours)) {
				sums[side] = sums[side].Plus(hours[key])
			}
		}
	}
	if sums[0] == sums[1] {
		return ", " + sums[1].String()
	}
	return ", " + sums[0].Number() + " → " + sums[1].String()
}

func (d Diff) hoursNote() string {
	if d.Hours[1] == nil {
		return ""
	}
	return tuning.HoursNote + "\n"
}

// removed counts the recipes that only the old plan has.
func (d Diff) removed() int {
	n := 0
	for _, recipe := range d.Recipes {
		n += 1 - recipe.After.Recipes
	}
	return n
}

func (r RecipeDiff) summary() string {
	switch {
	case r.Before.Recipes == 0:
		return "new recipe of " + number.Count(r.After.Points, "point")
	case r.After.Recipes == 0:
		return "removed, with its " + number.Count(r.Before.Points, "point")
	case len(r.Layouts) == 0:
		return fromTo(r.Before.Points, r.After.Points, "point") + ", " + fromTo(r.Before.Jobs, r.After.Jobs, "job")
	}
	added, dropped := 0, 0
	for _, layout := range r.Layouts {
		added, dropped = added+len(layout.Added), dropped+len(layout.Dropped)
	}
	return fmt.Sprintf("%s (%d added, %d dropped)", fromTo(r.Before.Points, r.After.Points, "point"), added, dropped)
}

func fromTo(before, after int, noun string) string {
	if before == after {
		return number.Count(after, noun)
	}
	return fmt.Sprintf("%s → %s", number.Fixed(float64(before), 0), number.Count(after, noun))
}
