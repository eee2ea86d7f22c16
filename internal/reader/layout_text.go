package reader

import (
	"regexp"
	"slices"
	"strings"

	"paretoboard/internal/reader/record"
)

// layoutWord matches the next word of a layout in lower case: a degree, DP attention, the workers or the GPUs of a pool,
// or a count of GPUs.
var layoutWord = regexp.MustCompile(`^(?:(tp|pp|ep|dp|dcp|pcp)[ =:]*(\d+)|(dpa|dp[ _-]?att(?:entio)?n)|` +
	`(\d+) ?(prefill|decode)(?: gpus?)?|(\d+) ?([pd])|(on )?(\d+) ?gpus?)[ ,;/+×x*()_-]*`)

// readLayoutText reads a layout as people write it: "TP4 EP4", or "1P×TP4 + 2D×TP8 DPA". Beside any field of the layout
// but gpus it is only a label, as in an export.
func (r *row) readLayoutText(text record.Field) {
	if text.IsBlank() || slices.ContainsFunc(r.values[fieldGPUs+1:], func(v value) bool { return v.isTrue() }) {
		return
	}
	pool := ""
	state := func(name, value string) { r.state(layoutField(name), record.NewField(text.Name, value)) }
	for rest := strings.ToLower(text.String()); rest != "" && r.problems == 0; {
		word := layoutWord.FindStringSubmatch(rest)
		switch {
		case word == nil:
			r.problem(text.Name, "%s is not a layout: write it like \"TP4 EP4\" or \"1P×TP4 + 2D×TP8 DPA\", or give tp, ep and gpus as fields", text.Quoted())
			r.invalid[fieldGPUs] = true
			return
		case word[1] != "":
			state(pool+word[1], word[2])
		case word[3] != "":
			state(pool+"dp_attention", "true")
		case word[5] != "":
			state(word[5]+"_gpus", word[4])
		case word[7] != "":
			pool = map[string]string{"p": "prefill_", "d": "decode_"}[word[7]]
			state(pool+"workers", word[6])
		case word[8] != "":
			state("gpus", word[9])
		default:
			state(pool+"gpus", word[9])
		}
		rest = rest[len(word[0]):]
	}
}
