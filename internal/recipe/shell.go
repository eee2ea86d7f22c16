package recipe

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"mvdan.cc/sh/v3/syntax"
)

var (
	errTooLong    = fmt.Errorf("is over the limit of %d bytes: shorten it", MaxLength)
	errCompound   = errors.New("holds more than one command: give only the one that starts the server, and put quotes around a value with ; or &")
	errAssignment = errors.New("sets a variable in a way other than NAME=value: write out its whole value")
	errBareJSON   = errors.New(`has JSON outside quotes, which a shell would take apart: put it in single quotes, as in '{"a": 1}'`)

	// bareJSON matches the start of an object or a list of texts, and captures any name that stands before it.
	bareJSON = regexp.MustCompile(`^([\w.-]+=)?[{\[]+"`)
)

// characters is a set of ASCII characters.
type characters [256]bool

// plainCharacters mean nothing special to a shell, and plainCommand adds the space.
var plainCharacters, plainCommand = lettersAnd("_@%+=:,./-"), lettersAnd("_@%+=:,./- ")

func lettersAnd(others string) *characters {
	var set characters
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" + others) {
		set[c] = true
	}
	return &set
}

func (set *characters) holdsAll(text string) bool {
	for i := range len(text) {
		if !set[text[i]] {
			return false
		}
	}
	return true
}

// Quote writes a word so that a POSIX shell reads it back unchanged.
func Quote(word string) string {
	if word != "" && plainCharacters.holdsAll(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Join writes words as a command line for a POSIX shell.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	if len(words) > 0 && quoted[0] == words[0] && (syntax.IsKeyword(words[0]) || words[0] == "elif") {
		quoted[0] = "'" + words[0] + "'"
	}
	return strings.Join(quoted, " ")
}

// splitCommand returns the variables that a text sets, and the words of its command. Nothing is expanded: "$MODEL"
// stays as it is written. Comments, redirections and whatever the command is piped into are left out.
func splitCommand(text string) (variables []Setting, words []string, err error) {
	if len(text) > MaxLength {
		return nil, nil, errTooLong
	}
	// The parser passes over these in some places and not in others.
	if text = strings.ReplaceAll(strings.ReplaceAll(text, "\r", ""), "\x00", ""); strings.TrimSpace(text) == "" {
		return nil, nil, nil
	}
	// Most texts are plain flags, which the parser would take twenty times as long to split.
	if plainCommand.holdsAll(text) && isFlag(text) {
		return nil, strings.Fields(text), nil
	}
	script := script{text: text}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(text), "")
	if err != nil {
		// Serve scripts are mostly Bash's. It comes second as it reserves more words, such as let, which Join doesn't quote.
		file, err = syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("a shell couldn't read it (%w): check its quotes", err)
	}
	for _, statement := range file.Stmts {
		if err := script.add(statement); err != nil {
			return nil, nil, err
		}
	}
	return script.variables, script.words, nil
}

// script gathers the statements of a text into one command.
type script struct {
	text      string
	variables []Setting
	words     []string
}

func (s *script) add(statement *syntax.Stmt) error {
	switch command := statement.Cmd.(type) {
	case nil:
		return nil
	case *syntax.CallExpr:
		return s.addCall(command)
	case *syntax.DeclClause: // Bash's export
		return s.addCall(&syntax.CallExpr{Assigns: command.Args})
	case *syntax.BinaryCmd:
		if err := s.add(command.X); err != nil || command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
			return err
		}
		return s.add(command.Y)
	default:
		return errCompound
	}
}

func (s *script) addCall(call *syntax.CallExpr) error {
	var words []string
	for _, assignment := range call.Assigns {
		if assignment.Name == nil || assignment.Naked || assignment.Append || assignment.Index != nil || assignment.Array != nil {
			return errAssignment
		}
		value, err := s.word(assignment.Value)
		if err != nil {
			return err
		}
		words = append(words, assignment.Name.Value+"="+value)
	}
	for _, argument := range call.Args {
		word, err := s.word(argument)
		if err != nil {
			return err
		}
		words = append(words, word)
	}

	for ; len(words) > 0; words = words[1:] {
		if variablePattern.MatchString(words[0]) {
			name, value, _ := strings.Cut(words[0], "=")
			s.variables = append(s.variables, Setting{Name: name, Value: value})
		} else if words[0] != "export" && words[0] != "env" {
			break
		}
	}
	// A list of flags, one a line, needs no backslashes.
	if len(s.words) > 0 && len(words) > 0 && !isFlag(words[0]) {
		return errCompound
	}
	s.words = append(s.words, words...)
	return nil
}

// word takes the quotes off a word, which may be nil. JSON that stands outside quotes keeps its own, since it comes from
// a variable that was expanded into the command, and without them no server would have started.
func (s *script) word(word *syntax.Word) (string, error) {
	if word == nil {
		return "", nil
	}
	written := s.source(word)
	if written != "" && plainCharacters.holdsAll(written) {
		return written, nil
	}
	switch start := bareJSON.FindStringSubmatch(written); {
	case start == nil:
		return s.unquote(word.Parts, false), nil
	case jsontext.Value(written[len(start[1]):]).IsValid():
		return written, nil
	default:
		return "", errBareJSON
	}
}

// source is a part of the text as it is written.
func (s *script) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(s.text))
	return s.text[min(int(node.Pos().Offset()), end):end]
}

func (s *script) unquote(parts []syntax.WordPart, inDoubleQuotes bool) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(unescape(part.Value, inDoubleQuotes))
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(s.unquote(part.Parts, true))
		default:
			word.WriteString(s.source(part))
		}
	}
	return word.String()
}

func unescape(literal string, inDoubleQuotes bool) string {
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!inDoubleQuotes || strings.IndexByte("$`\"\\", literal[i+1]) >= 0) {
			i++
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}
