package recipe

import (
	"cmp"
	"slices"
	"strings"

	"paretoboard/internal/model"
)

// Command is the way to serve a result again.
type Command struct {
	// Text is for a POSIX shell, with a line for each variable and each flag. It is empty where nothing is known.
	Text string
	// Guessed is true where no program was recorded, so that the framework's usual one, or a placeholder, stands first.
	Guessed bool
	// NoFlags is true where neither flags nor variables were recorded.
	NoFlags bool
	// Added holds the words that the recipe lacked to set the layout, and Missing says what the command still doesn't set.
	Added, Missing []string
}

// CommandOf writes the command of a result with a clean recipe.
func CommandOf(r *model.Result) Command {
	words, variables := Words(r.Recipe), Env(r.Recipe)
	c := Command{NoFlags: len(words)+len(variables) == 0, Guessed: len(words) == 0 || isFlag(words[0])}
	c.Added, c.Missing = completeLayout(r)
	if !c.Guessed && len(c.Added) > 0 && !strings.Contains(r.Recipe.Flags, r.Series.Framework) {
		// A script of the user's own may take other flags.
		c.Added, c.Missing = nil, append(c.Missing, "the flags of "+r.Layout.String()+", unless "+words[0]+" sets them: "+Join(c.Added))
	}
	if r.Series.Spec != model.NoSpec && r.Series.Spec != "" && !strings.Contains(strings.ToLower(r.Recipe.Flags), "spec") {
		c.Missing = append(c.Missing, "the speculative decoding, "+r.Series.Spec)
	}
	if r.KVOffload != "" && c.NoFlags {
		c.Missing = append(c.Missing, "the offloading of the KV cache, "+r.KVOffload)
	}
	if c.NoFlags && (r.Series.Disagg || layoutFlags[r.Series.Framework] == nil) {
		return c
	}
	if c.Guessed {
		words = append(launcher(r.Recipe, r.Series.Framework), words...)
	}
	c.Text = writeCommand(variables, append(words, c.Added...))
	return c
}

func writeCommand(variables []Setting, words []string) string {
	var lines []string
	for _, variable := range variables {
		lines = append(lines, variable.Name+"="+Quote(variable.Value))
	}
	lines = append(lines, Join(words[:1]))
	for _, word := range words[1:] {
		if strings.HasPrefix(word, "--") {
			lines = append(lines, "  "+Quote(word))
		} else {
			lines[len(lines)-1] += " " + Quote(word)
		}
	}
	return strings.Join(lines, " \\\n")
}

// launcher is the words that start a framework's server with the recipe's checkpoint, unless a flag names that.
func launcher(r model.Recipe, framework string) []string {
	var program, checkpoint []string
	switch framework {
	case "vllm":
		program = []string{"vllm", "serve"}
	case "trt":
		program = []string{"trtllm-serve"}
	case "sglang":
		program, checkpoint = []string{"python3", "-m", "sglang.launch_server"}, []string{"--model-path"}
	default:
		return []string{"SERVER"}
	}
	for _, flag := range Flags(r) {
		if flag.Name == "--model" || flag.Name == "--model-path" {
			return program
		}
	}
	return slices.Concat(program, checkpoint, []string{cmp.Or(r.Checkpoint, "CHECKPOINT")})
}
