// Package recipe reads what was served: a server's command line and its variables, as a shell would split them.
//
// [Clean] gives a recipe the one spelling in which it is stored, with its secrets masked. [Flags] and [Env] take a
// clean recipe apart, and [Fingerprint] tells two recipes apart by what they set, however it is written.
package recipe

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"paretoboard/internal/model"
)

// MaxLength is the most bytes that the flags or the variables of a recipe may take. They fit in a cell of Excel.
const MaxLength = 32_000

// Error says which field of a recipe can't be read.
type Error struct {
	// Field is "flags" or "env".
	Field   string
	Message string
}

func (e *Error) Error() string { return e.Field + ": " + e.Message }

// Setting is a flag or a variable with its value, which is empty for a switch.
type Setting struct {
	Name  string
	Value string
}

var variablePattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*=`)

// Clean returns the recipe as it is stored: quoted in one way, with the variables that lead the command moved to Env,
// Env sorted by name, and whatever looks like a secret masked. Cleaning it again changes nothing.
// Its error is an [*Error].
func Clean(r model.Recipe) (model.Recipe, error) {
	leading, command, err := splitCommand(r.Flags)
	if err != nil {
		return r, &Error{Field: "flags", Message: err.Error()}
	}
	variables, rest, err := splitCommand(r.Env)
	if err != nil {
		return r, &Error{Field: "env", Message: err.Error()}
	}
	if len(rest) > 0 {
		// The word isn't quoted in the message, as it may be half a secret.
		return r, &Error{Field: "env", Message: fmt.Sprintf(
			"word %d is not NAME=value: put quotes around a value that has spaces", len(variables)+1)}
	}

	clean := model.Recipe{
		Image:      maskShapes(strings.ReplaceAll(strings.TrimSpace(r.Image), "#", "/")),
		Checkpoint: maskShapes(strings.TrimSpace(r.Checkpoint)),
		Flags:      Join(maskCommand(command)),
		Env:        joinVariables(slices.Concat(variables, leading)),
	}
	// Quoting can make a text longer, and what is stored must be readable again.
	if len(clean.Flags) > MaxLength {
		return r, &Error{Field: "flags", Message: errTooLong.Error()}
	}
	if len(clean.Env) > MaxLength {
		return r, &Error{Field: "env", Message: errTooLong.Error()}
	}
	return clean, nil
}

// joinVariables sorts and masks variables. Of two with one name the later wins, as in a shell.
func joinVariables(variables []Setting) string {
	values := map[string]string{}
	for _, variable := range variables {
		values[variable.Name] = maskValue(variable.Name, variable.Value)
	}
	var words []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		words = append(words, name+"="+Quote(values[name]))
	}
	return strings.Join(words, " ")
}

// Words returns the words of a clean recipe's command line.
func Words(r model.Recipe) []string {
	_, words, _ := splitCommand(r.Flags) // Clean has refused what can't be split
	return words
}

// Flags returns the flags of a clean recipe, sorted by name. A name keeps its dashes, and has hyphens for underscores,
// which servers take alike. The words that follow a flag are its value, and a flag given twice appears twice.
// The words before the first flag, such as "vllm serve MODEL", come first, as a setting with no name.
func Flags(r model.Recipe) []Setting {
	var flags []Setting
	for _, word := range Words(r) {
		if isFlag(word) {
			name, value, _ := strings.Cut(word, "=")
			flags = append(flags, Setting{Name: strings.ReplaceAll(name, "_", "-"), Value: value})
			continue
		}
		if len(flags) == 0 {
			flags = append(flags, Setting{})
		}
		last := &flags[len(flags)-1]
		if last.Value != "" {
			last.Value += " "
		}
		last.Value += word
	}
	slices.SortStableFunc(flags, func(a, b Setting) int { return strings.Compare(a.Name, b.Name) })
	return flags
}

// isFlag tells a flag from a value, which may be a negative number.
func isFlag(word string) bool {
	name := strings.TrimLeft(word, "-")
	return name != word && name != "" && ('a' <= name[0] && name[0] <= 'z' || 'A' <= name[0] && name[0] <= 'Z')
}

// Env returns the variables of a clean recipe, sorted by name.
func Env(r model.Recipe) []Setting {
	variables, _, _ := splitCommand(r.Env) // Clean has refused what can't be split
	return variables
}

// Fingerprint hashes the flags and variables of a clean recipe, whatever their order or "=" spelling. The program and
// its model's path, which come before the flags, don't count. A recipe with no flags or variables has no fingerprint.
func Fingerprint(r model.Recipe) string {
	var text []byte
	for _, setting := range slices.Concat(Flags(r), Env(r)) {
		if setting.Name != "" {
			text = append(append(append(append(text, setting.Name...), 0), setting.Value...), 0)
		}
	}
	if text == nil {
		return ""
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:6])
}
