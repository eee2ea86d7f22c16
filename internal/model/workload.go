package model

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Agentic is the workload of replayed coding-agent traces, which has no fixed lengths.
const Agentic = "agentic"

const kiloTokens = 1024

var (
	// Two lengths need a separator between them, unless the first ends in "k".
	lengthsPattern = regexp.MustCompile(`^(\d{1,9}k?)\s*[x×/:_-]\s*(\d{1,9}k?)$|^(\d{1,9}k)\s*(\d{1,9}k?)$`)
	lengthPattern  = regexp.MustCompile(`^(\d{1,9})(k?)$`)
)

// Workload names the workload of fixed input and output lengths, in tokens: "8k1k" or "512x128".
func Workload(isl, osl int) string {
	if isl%kiloTokens == 0 && osl%kiloTokens == 0 {
		return fmt.Sprintf("%dk%dk", isl/kiloTokens, osl/kiloTokens)
	}
	return fmt.Sprintf("%dx%d", isl, osl)
}

// Lengths reads the input and output lengths from a workload spelled like "8k1k", "8k/1k" or "8192x1024".
// It reports false for one that has none, such as a dataset's name.
func Lengths(workload string) (isl, osl int, ok bool) {
	match := lengthsPattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(workload)))
	if match == nil {
		return 0, 0, false
	}
	isl, islOK := ParseLength(match[1] + match[3])
	osl, oslOK := ParseLength(match[2] + match[4])
	if !islOK || !oslOK {
		return 0, 0, false
	}
	return isl, osl, true
}

// ParseLength reads a positive number of tokens, where "8k" is 8192.
func ParseLength(text string) (int, bool) {
	match := lengthPattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return 0, false
	}
	tokens, err := strconv.Atoi(match[1])
	if match[2] != "" {
		tokens *= kiloTokens
	}
	return tokens, err == nil && tokens > 0
}
