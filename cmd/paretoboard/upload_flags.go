package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"paretoboard/internal/model"
	"paretoboard/internal/reader"
	"paretoboard/internal/recipe"
)

// flagName spells an upload parameter as a flag, without the leading dashes.
func flagName(parameter string) string { return strings.ReplaceAll(parameter, "_", "-") }

// newParameterFlags returns a pointer to a struct with a flag for each of [reader.Parameters], in that order, so that the
// command can't fall behind the server. The values are left for the server to judge.
func newParameterFlags() any {
	fields := make([]reflect.StructField, len(reader.Parameters))
	for i, p := range reader.Parameters {
		kind, help, placeholder := reflect.TypeFor[string](), p.Help, "VALUE"
		switch {
		case p.Name == "flags":
			kind = reflect.TypeFor[commandLine]()
		case p.Name == "env":
			kind, placeholder = reflect.TypeFor[[]string](), "NAME=VALUE"
			help = "A variable of the server, or just NAME for its value here; repeat it for more; secrets are masked"
		case p.Name == "column":
			kind, placeholder = reflect.TypeFor[[]string](), "TITLE=NAME"
		case p.Switch:
			kind, placeholder = reflect.TypeFor[*bool](), ""
		case p.Choices != nil:
			placeholder = strings.Join(p.Choices, "|")
		case p.Group == "layout":
			placeholder = "N"
		}
		group := strings.ToUpper(p.Group[:1]) + p.Group[1:]
		tag := fmt.Sprintf(`name:%q help:%q group:%q placeholder:%q sep:"none"`, flagName(p.Name), help+".", group, placeholder)
		fields[i] = reflect.StructField{Name: "Parameter" + strconv.Itoa(i), Type: kind, Tag: reflect.StructTag(tag)}
	}
	return reflect.New(reflect.StructOf(fields)).Interface()
}

// commandLine is the value of a flag that may itself start with dashes, as in --flags "--max-num-seqs 512".
type commandLine string

// Decode implements [kong.MapperValue].
func (l *commandLine) Decode(ctx *kong.DecodeContext) error {
	token := ctx.Scan.Pop()
	if token.IsEOL() {
		return errors.New("give the server's flags as one argument, in quotes")
	}
	*l = commandLine(token.String())
	return nil
}

// parameterValues returns the parameters that were given in a struct of [newParameterFlags].
func parameterValues(flags any, parsed *kong.Context) (url.Values, error) {
	values := url.Values{}
	for i, p := range reader.Parameters {
		switch value := reflect.ValueOf(flags).Elem().Field(i).Interface().(type) {
		case *bool:
			if value != nil {
				values.Set(p.Name, strconv.FormatBool(*value))
			}
		case []string:
			if p.Name != "env" {
				values[p.Name] = value
				continue
			}
			words, err := variableWords(value, wasTyped(parsed, flagName(p.Name)))
			if err != nil {
				return nil, err
			}
			values.Set(p.Name, words)
		default:
			values.Set(p.Name, strings.TrimSpace(fmt.Sprint(value)))
		}
	}

	// The server masks secrets too, but by then they would have passed through a URL, which proxies log.
	clean, err := recipe.Clean(model.Recipe{
		Image: values.Get("image"), Checkpoint: values.Get("checkpoint"), Flags: values.Get("flags"), Env: values.Get("env"),
	})
	if err != nil {
		return nil, fmt.Errorf("--%w", err)
	}
	for name, value := range map[string]string{"image": clean.Image, "checkpoint": clean.Checkpoint, "flags": clean.Flags, "env": clean.Env} {
		values.Set(name, value)
	}
	return withoutEmpty(values), nil
}

// wasTyped reports whether a flag is on the command line, rather than set by its variable.
func wasTyped(parsed *kong.Context, name string) bool {
	for _, step := range parsed.Path {
		if step.Flag != nil && step.Flag.Name == name {
			return true
		}
	}
	return false
}

var (
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// laterVariable finds what looks like the start of another variable within a value.
	laterVariable = regexp.MustCompile(`\s[A-Z_][A-Z0-9_]*=`)
)

// variableWords quotes the values of --env for a shell. Each is one variable, as the user's shell has taken its quotes
// away already. PARETOBOARD_ENV can't be repeated, so it holds such words itself.
func variableWords(variables []string, typed bool) (string, error) {
	if !typed {
		return strings.Join(variables, " "), nil
	}
	var words []string
	for i, variable := range variables {
		// No message quotes the argument, which may be a secret.
		name, value, ok := strings.Cut(variable, "=")
		if !ok {
			value, ok = os.LookupEnv(name)
		}
		switch {
		case variable == "":
			continue
		case !ok || !variableName.MatchString(name):
			return "", fmt.Errorf("--env number %d is neither NAME=VALUE nor the name of a variable that is set", i+1)
		case laterVariable.MatchString(variable):
			return "", fmt.Errorf("--env %s seems to hold several variables: give an --env for each, or if it is one, pass just its name", name)
		}
		words = append(words, name+"="+recipe.Quote(value))
	}
	return strings.Join(words, " "), nil
}
