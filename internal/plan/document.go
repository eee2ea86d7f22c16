package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"paretoboard/internal/charset"
	"paretoboard/internal/model"
)

const (
	// MaxBytes is the size of the largest plan, with its aliases written out. InferenceX's is under half a MiB,
	// and a YAML tree can take a hundred times the memory of its text.
	MaxBytes = 4 << 20
	maxDepth = 64
)

// document reads the values of one YAML file, and records each problem with its line and key.
type document struct {
	file     string
	problems *model.FileError
}

// value is a YAML node that is no alias, with the place where a problem with it is reported.
// Its node is nil where the key is absent or null.
type value struct {
	node *yaml.Node
	line int
	// path leads to it from the top of the file, such as "my-recipe.scenarios.fixed-seq-len[0].isl".
	path string
}

func (v value) present() bool { return v.node != nil }

func (v value) child(node *yaml.Node, line int, step string) value {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" {
		node = nil
	}
	return value{node: node, line: line, path: strings.TrimPrefix(v.path+step, ".")}
}

func (d *document) fail(at value, format string, args ...any) {
	d.problems.Add(model.Problem{File: d.file, Line: at.line, Field: at.path, Message: fmt.Sprintf(format, args...)})
}

// load returns the YAML documents of a file, once it is sure that following their aliases is safe.
func (d *document) load(source []byte) []value {
	if len(source) > MaxBytes {
		d.fail(value{}, "a plan may have at most %d MiB: split it into several", MaxBytes>>20)
		return nil
	}
	source = []byte(charset.Decode(string(source)))
	loader, err := yaml.NewLoader(bytes.NewReader(source), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(maxDepth))))
	var roots []value
	budget := MaxBytes
	for err == nil {
		var node yaml.Node
		if err = loader.Load(&node); err != nil {
			break
		}
		if !d.fits(&node, &budget, 0) {
			return nil
		}
		for _, root := range node.Content {
			roots = append(roots, value{}.child(root, root.Line, ""))
		}
	}
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		d.fail(value{line: syntax.Mark.Line}, "this is not valid YAML: %s", explain(syntax, source))
		return nil
	}
	if !errors.Is(err, io.EOF) {
		d.fail(value{}, "this is not valid YAML: %v", err)
		return nil
	}
	return roots
}

// explain names the cause of a syntax error where it is one that pasting brings in, and that an editor may not show.
func explain(syntax *yaml.LoadError, source []byte) string {
	number := 0
	for line := range strings.Lines(string(source)) {
		// The parser may notice only on the next line.
		if number++; number != syntax.Mark.Line && number != syntax.Mark.Line-1 {
			continue
		}
		switch code, _, _ := strings.Cut(line, "#"); {
		case strings.HasPrefix(strings.TrimLeft(code, " "), "\t"):
			return fmt.Sprintf("line %d is indented with a tab: use spaces", number)
		case strings.ContainsRune(code, '\u00a0'):
			return fmt.Sprintf("line %d has a no-break space: type a plain one", number)
		case strings.HasPrefix(code, "```"):
			return fmt.Sprintf("line %d is the fence of a Markdown code block: remove it", number)
		}
	}
	if syntax.ContextMsg == "" || syntax.ContextMark.Line == 0 {
		return syntax.Message
	}
	return fmt.Sprintf("%s (%s that starts on line %d)", syntax.Message, syntax.ContextMsg, syntax.ContextMark.Line)
}

// fits walks a node as if its aliases were written out, and gives up as soon as that is too large or too deep.
// An alias that holds itself is too deep.
func (d *document) fits(node *yaml.Node, budget *int, depth int) bool {
	at := value{line: node.Line}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	*budget -= 1 + len(node.Value)
	switch {
	case depth > maxDepth:
		d.fail(at, "values are nested more than %d deep here: look for an alias inside its own anchor", maxDepth)
		return false
	case *budget < 0:
		d.fail(at, "with its aliases written out, the plan is over the limit of %d MiB: use fewer aliases of aliases", MaxBytes>>20)
		return false
	}
	return !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !d.fits(child, budget, depth+1) })
}

// field is a key of a mapping, as it is written, with its value.
type field struct {
	key string
	value
}

// fields lists a mapping's keys in order: its own, then those that it merges in with "<<" and doesn't override.
func (d *document) fields(v value) []field {
	if !v.present() || v.node.Kind != yaml.MappingNode {
		d.fail(v, "expected keys with values, but found %s", describe(v))
		return nil
	}
	var own, merged []field
	lines := map[string]int{}
	for pair := range slices.Chunk(v.node.Content, 2) {
		key := strings.TrimSpace(pair[0].Value)
		f := field{key, v.child(pair[1], pair[0].Line, "."+shorten(key))}
		switch {
		case key == "<<":
			for _, source := range d.items(v.child(pair[1], f.line, "")) {
				source.path = v.path
				merged = append(merged, d.fields(source)...)
			}
		case pair[0].Kind != yaml.ScalarNode || strings.ContainsFunc(key, unicode.IsControl):
			d.fail(value{line: f.line, path: v.path}, "a key must be plain text")
		case lines[key] > 0:
			d.fail(f.value, "this key is on line %d already: remove or rename one of them", lines[key])
		default:
			own, lines[key] = append(own, f), f.line
		}
	}
	for _, f := range merged {
		if lines[f.key] == 0 {
			own, lines[f.key] = append(own, f), f.line
		}
	}
	return own
}

// items lists a sequence. A lone value stands for a list of one.
func (d *document) items(v value) []value {
	if !v.present() {
		return nil
	}
	if v.node.Kind != yaml.SequenceNode {
		return []value{v}
	}
	items := make([]value, len(v.node.Content))
	for i, node := range v.node.Content {
		items[i] = v.child(node, node.Line, "["+strconv.Itoa(i)+"]")
	}
	return items
}

// mapping hands out the values of a YAML mapping by key. What nobody takes is left for [document.settings].
type mapping struct {
	value
	rest []field
}

func (d *document) mapping(v value) (*mapping, bool) {
	return &mapping{value: v, rest: d.fields(v)}, v.present() && v.node.Kind == yaml.MappingNode
}

// take returns the value of a key, written in any letter case, with hyphens or underscores.
func (m *mapping) take(key string) value {
	i := slices.IndexFunc(m.rest, func(f field) bool { return strings.EqualFold(strings.ReplaceAll(f.key, "_", "-"), key) })
	if i < 0 {
		return value{line: m.line, path: m.path + "." + key}
	}
	taken := m.rest[i].value
	m.rest = slices.Delete(m.rest, i, i+1)
	return taken
}

// need reports a value that is absent, with a word on what to write there.
func (d *document) need(v value, what string) value {
	if !v.present() {
		d.fail(v, "is missing: give %s", what)
	}
	return v
}

// text reads a line of text of at most limit characters, as it is written: a version 1.10 stays 1.10.
func (d *document) text(v value, limit int) string {
	if !v.present() {
		return ""
	}
	text := strings.TrimSpace(v.node.Value)
	switch {
	case v.node.Kind != yaml.ScalarNode || strings.ContainsFunc(text, unicode.IsControl):
		d.fail(v, "expected one line of text, but found %s", describe(v))
	case utf8.RuneCountInString(text) > limit:
		d.fail(v, "is over the limit of %d characters: shorten it", limit)
	default:
		return text
	}
	return ""
}

// number reads a whole number from low to high, or gives 0.
func (d *document) number(v value, low, high int) int {
	if !v.present() {
		return 0
	}
	text := strings.TrimSuffix(strings.TrimSpace(v.node.Value), ".0")
	n, err := strconv.Atoi(text)
	// A leading zero is octal to some YAML readers and decimal to others.
	if err != nil || n < low || n > high || len(text) > 1 && text[0] == '0' {
		d.fail(v, "expected a whole number from %d to %d, in plain digits, but found %s", low, high, describe(v))
		return 0
	}
	return n
}

func (d *document) flag(v value) bool {
	if !v.present() {
		return false
	}
	switch strings.ToLower(strings.TrimSpace(v.node.Value)) {
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0":
	default:
		d.fail(v, "expected true or false, but found %s", describe(v))
	}
	return false
}

// settings returns the values of a mapping that nobody has taken, or nil.
func (d *document) settings(m *mapping) Settings {
	if len(m.rest) == 0 {
		return nil
	}
	settings := Settings{}
	for _, f := range m.rest {
		settings[f.key] = d.plain(f.value)
	}
	return settings
}

// plain turns a value into what JSON can hold. A number stays text unless JSON would spell it the same.
func (d *document) plain(v value) any {
	switch {
	case !v.present():
		return nil
	case v.node.Kind == yaml.MappingNode:
		object := map[string]any{}
		for _, f := range d.fields(v) {
			object[f.key] = d.plain(f.value)
		}
		return object
	case v.node.Kind == yaml.SequenceNode:
		list := []any{}
		for _, item := range d.items(v) {
			list = append(list, d.plain(item))
		}
		return list
	}
	switch text := v.node.Value; v.node.ShortTag() {
	case "!!bool":
		return d.flag(v)
	case "!!int", "!!float":
		if n, err := strconv.ParseFloat(text, 64); err == nil && strconv.FormatFloat(n, 'f', -1, 64) == text {
			return n
		}
	}
	if strings.ContainsRune(v.node.Value, 0) {
		d.fail(v, "holds a NUL character: remove it")
	}
	return v.node.Value
}

func describe(v value) string {
	switch {
	case !v.present():
		return "nothing"
	case v.node.Kind == yaml.MappingNode:
		return "keys with values"
	case v.node.Kind == yaml.SequenceNode:
		return "a list"
	default:
		return strconv.Quote(shorten(v.node.Value))
	}
}

// shorten cuts users' text to a length that suits a message.
func shorten(text string) string {
	const limit = 80
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return fmt.Sprintf("%.*s…", limit, text)
}
