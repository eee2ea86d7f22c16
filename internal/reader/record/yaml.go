package record

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
)

// maxYAMLBytes bounds a YAML file without its per-request lists, and again with its aliases written out.
// A YAML tree can take a hundred times the memory of its text.
const maxYAMLBytes = 4 << 20

var errYAMLTooLarge = &LimitError{Message: fmt.Sprintf(
	"the YAML is over the limit of %d MiB, not counting its lists of requests: upload it as JSON", maxYAMLBytes>>20)}

// YAML reads each document of a file as [JSON] would read the same values, and returns the same errors.
func YAML(text io.Reader, yield func(*Record) error) error {
	source, err := withoutRequests(text)
	if err != nil {
		return err
	}
	var converted jsonWriter
	loader, err := yaml.NewLoader(bytes.NewReader(source), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(MaxDepth))))
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil || len(document.Content) == 0 || document.Content[0].Kind == yaml.ScalarNode {
			continue
		}
		if err := converted.write(document.Content[0], 0); err != nil {
			return err
		}
	}
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		return &SyntaxError{Message: fmt.Sprintf("line %d is not valid YAML (%s): write or copy the file again", syntax.Mark.Line, CleanText(syntax.Message))}
	} else if !errors.Is(err, io.EOF) {
		return &SyntaxError{Message: fmt.Sprintf("this is not valid YAML (%s): write or copy the file again", CleanText(err.Error()))}
	}
	return JSON(bytes.NewReader(converted.text), yield)
}

// yamlRequests matches the key of one of GuideLLM's lists of requests, which hold every prompt and answer.
var yamlRequests = regexp.MustCompile(`^ +(?:successful|errored|incomplete|total):\s*$`)

// withoutRequests reads YAML, and blanks all but the first item of each list of requests. Lines keep their numbers.
func withoutRequests(text io.Reader) ([]byte, error) {
	var kept []byte
	var listIndent, items, size int // listIndent is that of the list's key, and 0 outside a list
	itemIndent := -1
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxYAMLBytes)
	for lines.Scan() {
		line := lines.Bytes()
		content := bytes.TrimLeft(line, " ")
		indent, isItem := len(line)-len(content), bytes.HasPrefix(content, []byte("- "))
		switch inList := listIndent > 0 && (len(content) == 0 || indent > listIndent || indent == listIndent && isItem); {
		case inList && isItem && itemIndent < 0, inList && isItem && indent == itemIndent:
			items, itemIndent = items+1, indent
		case inList && itemIndent < 0 && len(content) > 0: // the key holds statistics, not a list
			listIndent = 0
		case !inList:
			listIndent, items, itemIndent = 0, 0, -1
			if yamlRequests.Match(line) {
				listIndent = indent
			}
		}
		if items <= 1 {
			kept, size = append(kept, line...), size+len(line)+1
		}
		if kept = append(kept, '\n'); size > maxYAMLBytes {
			return nil, errYAMLTooLarge
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, errYAMLTooLarge
	}
	return kept, lines.Err()
}

// jsonWriter writes YAML values as JSON.
type jsonWriter struct{ text []byte }

func (w *jsonWriter) write(node *yaml.Node, depth int) error {
	switch {
	case depth > MaxDepth: // as an alias inside its own anchor is
		return errTooDeep
	case len(w.text) > 2*maxYAMLBytes: // JSON has more quotes
		return errYAMLTooLarge
	case node.Kind == yaml.AliasNode:
		return w.write(node.Alias, depth)
	case node.Kind == yaml.ScalarNode:
		w.writeScalar(node)
		return nil
	case node.Kind == yaml.MappingNode:
		return w.writeMapping(node, depth)
	}
	w.text = append(w.text, '[')
	for i, item := range node.Content {
		if i > 0 {
			w.text = append(w.text, ',')
		}
		if err := w.write(item, depth+1); err != nil {
			return err
		}
	}
	w.text = append(w.text, ']')
	return nil
}

func (w *jsonWriter) writeMapping(node *yaml.Node, depth int) error {
	// Python sorts the keys, which may put the rows before the settings that belong in their envelope.
	var pairs, rows [][]*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		if depth == 0 && pair[1].Kind == yaml.SequenceNode && slices.Contains(rowLists, pair[0].Value) {
			rows = append(rows, pair)
		} else {
			pairs = append(pairs, pair)
		}
	}
	w.text = append(w.text, '{')
	for i, pair := range append(pairs, rows...) {
		if i > 0 {
			w.text = append(w.text, ',')
		}
		w.writeText(pair[0].Value)
		w.text = append(w.text, ':')
		if err := w.write(pair[1], depth+1); err != nil {
			return err
		}
	}
	w.text = append(w.text, '}')
	return nil
}

func (w *jsonWriter) writeScalar(node *yaml.Node) {
	value, tag := strings.ToLower(node.Value), node.ShortTag()
	switch {
	case tag == "!!null", tag == "!!float" && (strings.HasSuffix(value, ".inf") || value == ".nan"):
		w.text = append(w.text, "null"...)
	case tag == "!!bool" && (value == "true" || value == "false"),
		(tag == "!!int" || tag == "!!float") && jsontext.Value(value).Kind() == '0' && jsontext.Value(value).IsValid():
		w.text = append(w.text, value...)
	default:
		w.writeText(node.Value)
	}
}

func (w *jsonWriter) writeText(text string) {
	w.text, _ = jsontext.AppendQuote(w.text, text) // it replaces what isn't UTF-8
}
