package plan

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"paretoboard/internal/model"
)

// Line writes the entry as a line of a search space, such as "- { tp: 4, ep: 4, conc-start: 4, conc-end: 64 }".
func (e Entry) Line() string {
	settings := maps.Clone(e.Settings)
	var pairs []string
	block := func(role string, pool model.Pool) {
		own, _ := settings[role].(map[string]any)
		delete(settings, role)
		workers := []string{"num-worker: " + strconv.Itoa(pool.Workers)}
		if e.WorkerBlock && pool.GPUs > 0 && pool.GPUs%pool.Workers == 0 {
			workers, pool.GPUs = append(workers, "gpus-per-worker: "+strconv.Itoa(pool.GPUs/pool.Workers)), 0
		}
		pairs = append(pairs, role+": "+flow(slices.Concat(workers, poolPairs(pool, true), settingPairs(own))))
	}
	switch {
	case e.Layout.HasPools():
		block("prefill", e.Layout.Prefill)
		block("decode", e.Layout.Decode)
	case e.WorkerBlock:
		pool := e.Layout.Pool
		pool.Workers, pool.DP = pool.DP, 1
		block("worker", pool)
	case settings["prefill"] != nil:
		// The entry was written with pools but no decode workers, and its settings belong in those blocks.
		pool := e.Layout.Pool
		pool.Workers, pool.DP = pool.DP, 1
		block("prefill", pool)
		pool.Workers, pool.GPUs = 0, 0
		block("decode", pool)
	default:
		pairs = poolPairs(e.Layout.Pool, false)
	}
	if e.Spec != model.NoSpec {
		pairs = append(pairs, "spec-decoding: "+scalar(e.Spec))
	}
	if e.KVOffload != "" {
		pairs = append(pairs, "offloading: "+scalar(e.KVOffload))
	}
	return "- " + flow(slices.Concat(pairs, e.concurrencyPairs(), settingPairs(settings)))
}

// poolPairs leaves out what has its default, except for the keys that InferenceX requires of a block.
func poolPairs(pool model.Pool, block bool) []string {
	var pairs []string
	for _, field := range poolKeys {
		n := *field.count(&pool)
		if n > 1 || n == 1 && (field.key == "tp" || field.key == "gpus" || field.key == "ep" && block) {
			pairs = append(pairs, field.key+": "+strconv.Itoa(n))
		}
	}
	if pool.DPAttention || block {
		pairs = append(pairs, "dp-attn: "+strconv.FormatBool(pool.DPAttention))
	}
	return pairs
}

// concurrencyPairs gives a range where one fits, except with blocks: InferenceX's multi-node entries have lists.
func (e Entry) concurrencyPairs() []string {
	concurrencies := e.Concurrencies
	if n := len(concurrencies); n > 2 && !e.Layout.HasPools() && !e.WorkerBlock && slices.Equal(concurrencies, Doublings(concurrencies[0], concurrencies[n-1])) {
		return []string{"conc-start: " + strconv.Itoa(concurrencies[0]), "conc-end: " + strconv.Itoa(concurrencies[n-1])}
	}
	return []string{"conc-list: [" + Join(concurrencies) + "]"}
}

func settingPairs(settings map[string]any) []string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		pairs = append(pairs, scalar(key)+": "+scalar(settings[key]))
	}
	return pairs
}

func flow(pairs []string) string { return "{ " + strings.Join(pairs, ", ") + " }" }

var (
	plainWord = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)
	// yamlWords are plain words that some YAML reader takes for something other than text.
	yamlWords = []string{"true", "false", "yes", "no", "on", "off", "y", "n", "null"}
)

// scalar writes a plain word as it is, and any other value as JSON, which is YAML on one line.
func scalar(value any) string {
	if word, ok := value.(string); ok && plainWord.MatchString(word) && !slices.Contains(yamlWords, word) {
		return word
	}
	text, _ := json.Marshal(value, json.Deterministic(true)) // Settings hold only what JSON can.
	return string(text)
}

// Join writes concurrencies as a list, such as "4, 8, 16".
func Join(concurrencies []int) string {
	words := make([]string, len(concurrencies))
	for i, n := range concurrencies {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, ", ")
}
