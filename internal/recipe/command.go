package recipe

import (
	"cmp"
	"slices"
	"strings"

	"paretoboard/internal/model"
)

// Command writes a clean recipe for a POSIX shell, with a line for each variable and each flag. Where only flags were
// recorded, the usual way to start the framework goes before them, and guessed says so. Where that is unknown too,
// a placeholder stands for the program. A recipe with neither flags nor variables has no command.
func Command(r model.Recipe, framework string) (command string, guessed bool) {
	words, variables := Words(r), Env(r)
	if len(words)+len(variables) == 0 {
		return "", false
	}
	if guessed = len(words) == 0 || isFlag(words[0]); guessed {
		words = append(launcher(r, framework), words...)
	}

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
	return strings.Join(lines, " \\\n"), guessed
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
