package recipe

import (
	"regexp"
	"slices"
	"strings"
)

// Mask stands in for a secret.
const Mask = "REDACTED"

var (
	// secretName matches a name in lower case, with underscores between its words.
	secretName = regexp.MustCompile(`(?:^|_)(?:secrets?|password|passwd|passphrase|credentials?|apikey|authorization|` +
		`(?:api|access|private|license)_keys?|(?:hf|hub|auth|api|access)_?tokens?)(?:_|$)|(?:password|secret)$`)
	// doubtfulName is a secret's as often as a setting's: GITHUB_TOKEN, but MAX_PREFILL_TOKEN.
	doubtfulName = regexp.MustCompile(`(?:^|_)(?:token|key|pass|pat|auth|cookie|dsn)$|_pwd$`)
	// settingName names a token of the model's vocabulary, or a pass of a compiler or of the model.
	settingName = regexp.MustCompile(`(?:^|_)(?:per|eos|bos|pad|unk|mask|stop|start|end|first|image|special)_token$|` +
		`(?:^|_)(?:fusions?|fused?|compiler?|compilation|inductor|graph|grad|quant|rewrite|lowering|forward|backward|warmup)(?:_\w+)?_pass$`)
	// plainValue is a switch or a small number.
	plainValue = regexp.MustCompile(`^(?i:-?\d{1,6}(?:\.\d{1,6})?[km]?|true|false|on|off|yes|no|auto|none|default|enabled?|disabled?)$`)
	// countName names a number of tokens, and countValue is any such number, or a list of them.
	countName  = regexp.MustCompile(`(?:^|_)(?:max|min|num|prefill|decode|draft|batch|batched|chunk|context|input|output)(?:_\w+)?_token$`)
	countValue = regexp.MustCompile(`^(?i:(?:[\d_.]{1,11}(?:e\d+|[km]i?)?(?:,|$))+|inf|unlimited)$`)
	wordBreak  = regexp.MustCompile(`[^a-z0-9]+`)

	// keyShape matches the keys of Hugging Face, OpenAI and its imitators, NVIDIA, GitHub, GitLab, Slack, AWS and Google, and JWTs.
	keyShape = regexp.MustCompile(`\b(?:hf_[A-Za-z0-9]{20,}|(?:sk|nvapi|glpat|xox[abprs])-[\w-]{16,}|gh[opsur]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|` +
		`A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)|(?s:-----BEGIN [A-Z ]*PRIVATE KEY-----.*)`)
	urlPassword = regexp.MustCompile(`(://[^/\s:@]*:)[^/\s]+@`)
	bearer      = regexp.MustCompile(`\b((?i:bearer)\s+|Basic\s+)[\w.~+/=-]+`)
	// innerName finds names within a word: in JSON, a header, a URL's query, docker's -e NAME=value or a quoted command.
	innerName  = regexp.MustCompile(`(--[\w.-]+)\s+["']?|([\w.-]+)["']?\s*[=:]\s*["']?`)
	innerValue = regexp.MustCompile(`^[^\s"'&,;{}\[\]]+`)
)

// The patterns above are slow, so a text is first searched for parts without which none can match.
var (
	nameParts  = []string{"secret", "pass", "credential", "key", "auth", "token", "pat", "cookie", "dsn", "pwd"}
	shapeParts = []string{"hf_", "sk-", "nvapi-", "glpat-", "xox", "gh", "github_pat_", "akia", "asia", "basic", "aiza", "eyj", "-----begin", "://", "bearer"}
)

func containsAny(text string, parts []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// IsSecret reports whether a flag, variable or field with this name and value looks like a secret.
func IsSecret(name, value string) bool {
	if !containsAny(name, nameParts) {
		return false
	}
	name = wordBreak.ReplaceAllString(strings.ToLower(name), "_")
	switch {
	case value == "" || settingName.MatchString(name):
		return false
	case secretName.MatchString(name):
		return true
	default:
		return doubtfulName.MatchString(name) && !plainValue.MatchString(value) && (!countName.MatchString(name) || !countValue.MatchString(value))
	}
}

// maskCommand masks the secrets among the words of a command.
func maskCommand(words []string) []string {
	if all := strings.Join(words, " "); !containsAny(all, nameParts) && !containsAny(all, shapeParts) {
		return words
	}
	masked := make([]string, len(words))
	flag := "" // the flag whose values follow
	for i, word := range words {
		name, value, joined := strings.Cut(word, "=")
		switch {
		case i > 0 && words[i-1] == flag && !strings.HasPrefix(word, "--") && IsSecret(flag, word):
			masked[i] = Mask // even one that starts with a dash
		case isFlag(word) && joined:
			masked[i], flag = maskShapes(name)+"="+maskValue(name, value), ""
		case isFlag(word):
			masked[i], flag = maskShapes(word), word
		case joined && variablePattern.MatchString(word) && !IsSecret(flag, word):
			masked[i] = name + "=" + maskValue(name, value)
		default:
			masked[i] = maskValue(flag, word)
		}
	}
	return masked
}

func maskValue(name, value string) string {
	if IsSecret(name, value) {
		return Mask
	}
	return maskInnerNames(maskShapes(value))
}

// maskShapes masks what is a secret under any name.
func maskShapes(text string) string {
	if !containsAny(text, shapeParts) {
		return text
	}
	text = keyShape.ReplaceAllString(text, Mask)
	text = urlPassword.ReplaceAllString(text, "${1}"+Mask+"@")
	return bearer.ReplaceAllString(text, "${1}"+Mask)
}

func maskInnerNames(text string) string {
	var masked strings.Builder
	for {
		var match []int
		if strings.ContainsAny(text, "=: \t\n\f\r") {
			match = innerName.FindStringSubmatchIndex(text)
		}
		if match == nil {
			return masked.String() + text
		}
		name := text[max(match[2], match[4]):max(match[3], match[5])]
		masked.WriteString(text[:match[1]])
		text = text[match[1]:]
		value := innerValue.FindString(text)
		if opening := masked.String()[masked.Len()-1:]; opening == `"` || opening == "'" {
			value, _, _ = strings.Cut(text, opening)
		}
		if IsSecret(name, value) {
			masked.WriteString(Mask)
			text = text[len(value):]
		}
	}
}
