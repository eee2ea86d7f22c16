package recipe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"paretoboard/internal/model"
)

// Part is a part of a recipe.
type Part string

// The parts, in the order in which differences are listed.
const (
	PartImage      Part = "image"
	PartCheckpoint Part = "checkpoint"
	// PartProgram is the words before the first flag.
	PartProgram Part = "program"
	PartFlag    Part = "flag"
	PartEnv     Part = "env"
)

var parts = []Part{PartImage, PartCheckpoint, PartProgram, PartFlag, PartEnv}

// Difference is a setting in which two sets of recipes differ.
type Difference struct {
	Part Part `json:"part"`
	// Name is that of a flag or a variable, and empty for the other parts.
	Name string `json:"name"`
	// Change is "added", "removed" or "changed".
	Change string `json:"change"`
	Base   Usage  `json:"base"`
	Head   Usage  `json:"head"`
}

// Usage is how the recipes of one curve use a setting.
type Usage struct {
	// Values are sorted. There are none where no recipe has the setting, and a switch has the empty one.
	Values []string `json:"values"`
	// Partial is true where some of the recipes have the setting, and others don't.
	Partial bool `json:"partial"`
}

type settingKey struct {
	part Part
	name string
}

// Diff lists the settings in which the clean recipes of two curves differ, whatever their order or "=" spelling.
// A sweep often varies a flag from point to point, so each side of a difference is a set of values.
func Diff(base, head []model.Recipe) []Difference {
	before, after := distinct(base), distinct(head)
	if maps.Equal(before, after) {
		return nil
	}
	was, is := usagesOf(before), usagesOf(after)
	var differences []Difference
	for key, old := range was {
		switch now, kept := is[key]; {
		case !kept:
			differences = append(differences, Difference{Part: key.part, Name: key.name, Change: "removed", Base: old})
		case old.Partial != now.Partial || !slices.Equal(old.Values, now.Values):
			differences = append(differences, Difference{Part: key.part, Name: key.name, Change: "changed", Base: old, Head: now})
		}
	}
	for key, now := range is {
		if _, kept := was[key]; !kept {
			differences = append(differences, Difference{Part: key.part, Name: key.name, Change: "added", Head: now})
		}
	}
	slices.SortFunc(differences, func(a, b Difference) int {
		return cmp.Or(slices.Index(parts, a.Part)-slices.Index(parts, b.Part), cmp.Compare(a.Name, b.Name))
	})
	return differences
}

func distinct(recipes []model.Recipe) map[model.Recipe]bool {
	set := map[model.Recipe]bool{}
	for _, r := range recipes {
		set[r] = true
	}
	return set
}

func usagesOf(recipes map[model.Recipe]bool) map[settingKey]Usage {
	values := map[settingKey][]string{}
	for r := range recipes {
		for key, value := range settingsOf(r) {
			values[key] = append(values[key], value)
		}
	}
	usages := make(map[settingKey]Usage, len(values))
	for key, all := range values {
		slices.Sort(all)
		usages[key] = Usage{Partial: len(all) < len(recipes), Values: slices.Compact(all)}
	}
	return usages
}

// settingsOf takes a recipe apart. The values of a flag that is given twice are joined, in their order.
func settingsOf(r model.Recipe) map[settingKey]string {
	settings := map[settingKey]string{}
	if r.Image != "" {
		settings[settingKey{part: PartImage}] = r.Image
	}
	if r.Checkpoint != "" {
		settings[settingKey{part: PartCheckpoint}] = r.Checkpoint
	}
	for _, flag := range Flags(r) {
		key := settingKey{PartFlag, flag.Name}
		if flag.Name == "" {
			key.part = PartProgram
		}
		if earlier, twice := settings[key]; twice {
			flag.Value = strings.TrimSpace(earlier + " " + flag.Name + " " + flag.Value)
		}
		settings[key] = flag.Value
	}
	for _, variable := range Env(r) {
		settings[settingKey{PartEnv, variable.Name}] = variable.Value
	}
	return settings
}
