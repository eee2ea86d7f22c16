package recipe

import (
	"slices"
	"strings"

	"paretoboard/internal/model"
)

// Distinguish says of each of some clean recipes what sets it apart from the others, such as "--max-num-seqs 128" or
// "no --enforce-eager". It names at most a few settings. The texts are empty where all the recipes set the same.
func Distinguish(recipes []model.Recipe) []string {
	const shown = 4
	var keys []Key
	for key, usage := range usagesOf(distinct(recipes)) {
		if usage.Partial || len(usage.Values) > 1 {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, Key.Compare)

	texts := make([]string, len(recipes))
	for i, r := range recipes {
		settings := Settings(r)
		var words []string
		for _, key := range keys[:min(len(keys), shown)] {
			switch value, set := settings[key]; {
			case !set:
				words = append(words, "no "+key.String())
			case key.Part == PartEnv:
				words = append(words, key.Name+"="+value)
			default:
				words = append(words, strings.TrimSpace(key.Name+" "+value))
			}
		}
		if len(keys) > shown {
			words = append(words, "…")
		}
		texts[i] = strings.Join(words, ", ")
	}
	return texts
}
