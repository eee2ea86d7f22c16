// Package spreadsheet keeps users' text from running as a formula when a CSV file is opened.
package spreadsheet

import "strings"

// formulaStarts are the characters with which a cell becomes a formula in some spreadsheet program.
const formulaStarts = "=+-@\t\r"

// Defuse puts an apostrophe before text that a spreadsheet would run. Text that only looks defused gets one too,
// so that [Restore] always gives back the original.
func Defuse(text string) string {
	if isFormula(text) {
		return "'" + text
	}
	return text
}

// Restore undoes [Defuse].
func Restore(cell string) string {
	if text, quoted := strings.CutPrefix(cell, "'"); quoted && isFormula(text) {
		return text
	}
	return cell
}

func isFormula(text string) bool {
	text = strings.TrimLeft(text, "'")
	return text != "" && strings.IndexByte(formulaStarts, text[0]) >= 0
}
