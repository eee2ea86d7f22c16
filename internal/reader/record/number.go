package record

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// locale is how a table writes numbers and dates, as far as its columns of known type show.
type locale struct {
	decimalPoint, decimalComma bool
	dayFirst, monthFirst       bool
	// delimiter is 0 outside a CSV file.
	delimiter rune
	// serialEpoch is day 0 of a workbook's dates, as days before 1970, and 0 outside a workbook.
	serialEpoch int
}

var (
	// The ways to write a number with a decimal point, and with a decimal comma. 1,234 and 1.234 match both.
	pointNumber = regexp.MustCompile(`^[-+]?(?:\d*|[1-9]\d{0,2}(?:[, '’\x{a0}\x{202f}]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?(?:[eE][-+]?\d+)?$`)
	commaNumber = regexp.MustCompile(`^[-+]?(?:(?:\d*|[1-9]\d{0,2}(?:[. '’\x{a0}\x{202f}]\d{3})+)(?:,\d+)?|\d+(?:,\d+)?[eE][-+]?\d+)$`)
	// ambiguousNumber has one mark, which may part either thousands or decimals.
	ambiguousNumber = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
)

// learnNumber notes the decimal mark of a cell that can be read in only one way.
func (l *locale) learnNumber(cell string) {
	if strings.Contains(cell, ",") || !l.decimalPoint && strings.Contains(cell, ".") || strings.Count(cell, ".") > 1 {
		if point, comma := pointNumber.MatchString(cell), commaNumber.MatchString(cell); point != comma && !ambiguousNumber.MatchString(cell) {
			l.decimalPoint, l.decimalComma = l.decimalPoint || point, l.decimalComma || comma
		}
	}
}

// pointIsDecimal reports whether 1.234 is a little over 1. Semicolons are the delimiter where commas are decimal, and a
// number stays text in a workbook mostly because its marks are foreign to the spreadsheet.
func (l *locale) pointIsDecimal() bool {
	return !l.decimalComma && (l.decimalPoint || l.delimiter != ';' && l.serialEpoch == 0)
}

// IsBlank reports whether the field is missing, or has one of the ways to write that a number is.
func (f Field) IsBlank() bool {
	if f.Type != Text {
		return f.Type == Null
	}
	const longest = 16 // with some spaces around it
	if len(f.Raw) > longest || len(f.Raw) > 0 && '0' <= f.Raw[0] && f.Raw[0] <= '9' {
		return false
	}
	switch strings.ToLower(f.String()) {
	case "", "nan", "inf", "+inf", "-inf", "infinity", "-infinity", "null", "none", "na", "n/a", "#n/a", "<na>", `\n`, "-", "–", "—":
		return true
	default:
		return false
	}
}

// Number reads a finite number. A blank field is missing, which is no error.
func (f Field) Number() (value float64, ok bool, err error) {
	if f.IsBlank() {
		return 0, false, nil
	}
	text := f.Raw
	if f.Type != Number {
		if text, err = f.plainNumber(); err != nil {
			return 0, false, err
		}
	}
	value, err = strconv.ParseFloat(text, 64)
	switch {
	case math.IsInf(value, 0):
		return 0, false, fmt.Errorf("%s is too large to be a measurement: correct it", f.Quoted())
	case err != nil:
		return 0, false, f.notANumber()
	default:
		return value + 0, true, nil // -0 + 0 is 0
	}
}

func (f Field) notANumber() error {
	return fmt.Errorf("%s is not a number: write a bare number, in the field's own unit", f.Quoted())
}

// plainNumber rewrites a number as programs write it.
func (f Field) plainNumber() (string, error) {
	l := cmp.Or(f.locale, &locale{})
	if f.Type != Text {
		return "", f.notANumber()
	}
	if l.pointIsDecimal() && isPlain(f.Raw) {
		return f.Raw, nil
	}

	text, comma := strings.Replace(f.String(), "−", "-", 1), false
	switch {
	case ambiguousNumber.MatchString(text):
		if l.decimalComma == l.decimalPoint && (!l.pointIsDecimal() || strings.Contains(text, ",")) {
			return "", fmt.Errorf("%s is ambiguous, as its mark may part thousands or decimals: write %s, or %s0 with a point",
				f.Quoted(), strings.NewReplacer(".", "", ",", "").Replace(text), strings.ReplaceAll(text, ",", "."))
		}
		comma = l.decimalComma
	case pointNumber.MatchString(text):
	case commaNumber.MatchString(text) && (l.decimalComma || l.delimiter != ','): // else "0,1" is a list
		comma = true
	default:
		return "", f.notANumber()
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == ',' && comma, r == '.' && !comma:
			return '.'
		case '0' <= r && r <= '9', strings.ContainsRune("eE+-", r):
			return r
		default:
			return -1
		}
	}, text), nil
}

// isPlain reports whether a text has only the characters with which programs write a number.
func isPlain(text string) bool {
	for _, c := range []byte(text) {
		if (c < '0' || c > '9') && c != '.' && c != '-' && c != 'e' {
			return false
		}
	}
	return true
}

// Count reads a whole number from 0 to the largest int32. A blank field is missing, which is no error.
func (f Field) Count() (count int, ok bool, err error) {
	value, ok, err := f.Number()
	switch {
	case err != nil || !ok:
		return 0, false, err
	case value < 0 || value != math.Trunc(value):
		return 0, false, fmt.Errorf("%s is not a count: write a positive whole number", f.Quoted())
	case value > math.MaxInt32:
		return 0, false, fmt.Errorf("%s is too large for a count: correct it", f.Quoted())
	default:
		return int(value), true, nil
	}
}

// Bool reads true or false, in the spellings of programs and of spreadsheets in the commonest languages.
// A blank field is missing, which is no error.
func (f Field) Bool() (value, ok bool, err error) {
	switch strings.ToLower(f.String()) {
	case "true", "1", "1.0", "yes", "y", "t", "on", "wahr", "vrai", "verdadero", "vero", "waar":
		return true, true, nil
	case "false", "0", "0.0", "no", "n", "f", "off", "falsch", "faux", "falso", "onwaar":
		return false, true, nil
	}
	if f.IsBlank() {
		return false, false, nil
	}
	return false, false, fmt.Errorf("%s is neither true nor false: write one of them", f.Quoted())
}
