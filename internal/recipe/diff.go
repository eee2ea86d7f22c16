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

// Key names a setting. Its Name is that of a flag or a variable, and empty for the other parts.
type Key struct {
	Part Part
	Name string
}

// Compare orders settings by part, and then by name.
func (k Key) Compare(other Key) int {
	return cmp.Or(slices.Index(parts, k.Part)-slices.Index(parts, other.Part), cmp.Compare(k.Name, other.Name))
}

// String returns the name of a flag or a variable, or else that of the part.
func (k Key) String() string { return cmp.Or(k.Name, string(k.Part)) }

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
			differences = append(differences, Difference{Part: key.Part, Name: key.Name, Change: "removed", Base: old})
		case old.Partial != now.Partial || !slices.Equal(old.Values, now.Values):
			differences = append(differences, Difference{Part: key.Part, Name: key.Name, Change: "changed", Base: old, Head: now})
		}
	}
	for key, now := range is {
		if _, kept := was[key]; !kept {
			differences = append(differences, Difference{Part: key.Part, Name: key.Name, Change: "added", Head: now})
		}
	}
	slices.SortFunc(differences, func(a, b Difference) int {
		return Key{a.Part, a.Name}.Compare(Key{b.Part, b.Name})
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

func usagesOf(recipes map[model.Recipe]bool) map[Key]Usage {
	values := map[Key][]string{}
	for r := range recipes {
		for key, value := range Settings(r) {
			values[key] = append(values[key], value)
		}
	}
	usages := make(map[Key]Usage, len(values))
	for key, all := range values {
		slices.Sort(all)
		usages[key] = Usage{Partial: len(all) < len(recipes), Values: slices.Compact(all)}
	}
	return usages
}

// Settings takes a recipe apart. The values of a flag that is given twice are joined, in their order.
func Settings(r model.Recipe) map[Key]string {
	settings := map[Key]string{}
	if r.Image != "" {
		settings[Key{Part: PartImage}] = r.Image
	}
	if r.Checkpoint != "" {
		settings[Key{Part: PartCheckpoint}] = r.Checkpoint
	}
	for _, flag := range Flags(r) {
		key := Key{PartFlag, flag.Name}
		if flag.Name == "" {
			key.Part = PartProgram
		}
		if earlier, twice := settings[key]; twice {
			flag.Value = strings.TrimSpace(earlier + " " + flag.Name + " " + flag.Value)
		}
		settings[key] = flag.Value
	}
	for _, variable := range Env(r) {
		settings[Key{PartEnv, variable.Name}] = variable.Value
	}
	return settings
}
