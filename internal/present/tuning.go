package present

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/recipe"
)

// SettingValue writes the value of a setting, which is nil where a recipe lacks it.
func SettingValue(part recipe.Part, value *string) string {
	switch {
	case value == nil:
		return "not set"
	case *value != "":
		return *value
	case part == recipe.PartEnv:
		return "empty"
	default:
		return "set"
	}
}

// Effect says what a change of a setting did, and where, such as "6.1% faster under heavy load."
func Effect(performance judge.Answer, shifts []model.Shift) string {
	var clauses []string
	switch performance {
	case judge.Unknown:
		return "Too few pairs to tell it from noise."
	case judge.Same:
		clauses = append(clauses, "Speed is within noise")
	default:
	}
	for _, shift := range shifts {
		size := Percent(math.Abs(shift.Change))
		up, down := size+" more "+shift.Measure, size+" less "+shift.Measure
		switch shift.Measure {
		case judge.Speed.String():
			up, down = size+" faster", size+" slower"
		case judge.TTFT.String(), judge.TPOT.String():
			name := "p99 " + strings.ToUpper(strings.TrimSuffix(shift.Measure, "_p99"))
			up, down = size+" longer "+name, size+" shorter "+name
		}
		if shift.Change < 0 {
			up = down
		}
		clauses = append(clauses, up+whereItHolds(shift))
	}
	return strings.Join(clauses, "; ") + "."
}

func whereItHolds(shift model.Shift) string {
	switch {
	case shift.Layout != nil:
		return " on " + *shift.Layout
	case shift.Scope == judge.SlowHalf.String():
		return " under heavy load"
	case shift.Scope == judge.FastHalf.String():
		return " under light load"
	default:
		return ""
	}
}

// AcrossGPUs says on which GPUs a change helped, given its answer in each series by the name of the GPU.
// It is empty unless two GPUs differ.
func AcrossGPUs(answers map[string][]judge.Answer) string {
	gpus := map[judge.Answer][]string{}
	for _, name := range slices.Sorted(maps.Keys(answers)) {
		switch told := slices.Compact(slices.DeleteFunc(slices.Clone(answers[name]), func(a judge.Answer) bool { return a == judge.Unknown })); len(told) {
		case 0:
		case 1:
			gpus[told[0]] = append(gpus[told[0]], name)
		default:
			gpus[judge.Mixed] = append(gpus[judge.Mixed], name)
		}
	}
	if len(gpus) < 2 {
		return ""
	}
	var clauses []string
	for _, answer := range []judge.Answer{judge.Faster, judge.Slower, judge.Mixed, judge.Same} {
		if names := gpus[answer]; names != nil {
			clauses = append(clauses, strings.Replace(string(answer), "same", "within noise", 1)+" on "+strings.Join(names, ", "))
		}
	}
	return "It depends on the GPU: " + strings.Join(clauses, "; ") + "."
}

// LayoutInWords is such as "4 GPUs: tensor parallel 4, expert parallel 4".
func LayoutInWords(l model.Layout) string {
	gpus := number.Count(l.GPUs, "GPU")
	if !l.HasPools() {
		return strings.TrimSuffix(gpus+": "+parallelism(l.Pool), ": ")
	}
	pool := func(p model.Pool, role string) string {
		text := role
		if p.TP > 0 {
			text = fmt.Sprintf("%s (%s)", number.Count(max(p.Workers, 1), role+" worker"), parallelism(p))
		}
		if p.GPUs > 0 {
			text += " on " + number.Count(p.GPUs, "GPU")
		}
		return text
	}
	return gpus + ": " + pool(l.Prefill, "prefill") + ", and " + pool(l.Decode, "decode")
}

func parallelism(p model.Pool) string {
	var words []string
	for _, degree := range []struct {
		name  string
		value int
	}{{"tensor", p.TP}, {"pipeline", p.PP}, {"expert", p.EP}, {"data", p.DP}, {"decode context", p.DCP}, {"prefill context", p.PCP}} {
		if degree.value > 1 {
			words = append(words, fmt.Sprintf("%s parallel %d", degree.name, degree.value))
		}
	}
	if p.DPAttention {
		words = append(words, "data-parallel attention")
	}
	if len(words) == 0 && p.TP > 0 {
		return "no parallelism"
	}
	return strings.Join(words, ", ")
}

// CommandNotes says what to know before running a command. quote formats what may be a user's text.
func CommandNotes(c recipe.Command, quote func(string) string) (notes []string) {
	if len(c.Added) > 0 {
		notes = append(notes, "Added from the layout, as the recipe lacks them: "+quote(recipe.Join(c.Added))+".")
	}
	if len(c.Missing) > 0 {
		missing := make([]string, len(c.Missing))
		for i, text := range c.Missing {
			missing[i] = quote(text)
		}
		notes = append(notes, "Not on record, so missing here: "+strings.Join(missing, "; ")+".")
	}
	switch {
	case c.Text == "":
		return notes
	case c.NoFlags:
		notes = append(notes, "No flags were uploaded with this result, so its server may have had others, which change its speed.")
	case c.Guessed:
		notes = append(notes, "The upload named no program, so the words before the flags are the framework's usual ones, or placeholders in capitals.")
	}
	if strings.Contains(c.Text, recipe.Mask) {
		notes = append(notes, quote(recipe.Mask)+" stands for a secret, which was never stored.")
	}
	if strings.Contains(c.Text, "$") {
		notes = append(notes, "A $ is quoted so that it stays as it is. Where it named a variable of the benchmark's script, fill in the value.")
	}
	return notes
}
