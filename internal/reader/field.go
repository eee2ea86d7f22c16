package reader

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// field is a field of a result other than a metric. It is an index of the table of fields.
type field int

// The fields. Those of [model.SeriesFields] and then [model.LayoutFields] follow the last.
const (
	fieldRun field = iota
	fieldAttempt
	fieldDate
	fieldStatus
	fieldMode
	fieldBranch
	fieldCommit
	fieldRunURL
	fieldPR
	fieldNote
	fieldReason
	fieldRetractedFrom
	fieldISL
	fieldOSL
	fieldConcurrency
	fieldRequestRate
	fieldKVOffload
	fieldFingerprint
	fieldImage
	fieldCheckpoint
	fieldFlags
	fieldEnv
	fieldFailed
	fieldWithdrawn
	firstSeriesField
)

var firstLayoutField = firstSeriesField + field(len(model.SeriesFields))

// The fields of the series and the layout that formats single out.
var (
	fieldModel     = seriesField(model.DimModel)
	fieldWorkload  = seriesField(model.DimWorkload)
	fieldHardware  = seriesField(model.DimHardware)
	fieldFramework = seriesField(model.DimFramework)
	fieldPrecision = seriesField(model.DimPrecision)
	fieldSpec      = seriesField(model.DimSpec)
	fieldDisagg    = seriesField(model.DimDisagg)
	fieldVariant   = seriesField(model.DimVariant)

	fieldGPUs        = layoutField("gpus")
	fieldTP          = layoutField("tp")
	fieldDP          = layoutField("dp")
	fieldPrefillGPUs = layoutField("prefill_gpus")
	fieldDecodeGPUs  = layoutField("decode_gpus")
)

func seriesField(name model.Dimension) field {
	return firstSeriesField + field(slices.IndexFunc(model.SeriesFields, func(f model.SeriesField) bool { return f.Name == name }))
}

func layoutField(name string) field {
	for i, f := range model.LayoutFields {
		if f.Name == name {
			return firstLayoutField + field(i)
		}
	}
	panic("a layout has no field " + name)
}

// origin says how a value came about. A later origin beats an earlier one.
type origin uint8

const (
	absent origin = iota
	// inferred is a guess from the row, such as a model from a checkpoint's path.
	inferred
	// given is a parameter of the upload.
	given
	// stated is written in the row.
	stated
)

// value is the value of a field. Which of its members counts depends on the field; a switch is the number 0 or 1.
type value struct {
	text   string
	number float64
	date   time.Time
	origin origin
	// name is the field's name as the file spells it.
	name string
}

// values has a value for each field. It is an array, with room for a few more, so that a row is cleared in one step.
type values [firstSeriesField + 38]value

func (v *value) present() bool { return v.origin != absent }
func (v *value) count() int    { return int(v.number) }
func (v *value) isTrue() bool  { return v.number != 0 }

func (v *value) equal(other *value) bool {
	return v.text == other.text && v.number == other.number && v.date.Equal(other.date)
}

func textValue(text string) value { return value{text: text} }
func countValue(n int) value      { return value{number: float64(n)} }

func switchValue(on bool) value {
	if on {
		return value{number: 1, text: "true"}
	}
	return value{text: "false"}
}

func (v *value) String() string {
	switch {
	case !v.date.IsZero():
		return v.date.Format(time.RFC3339)
	case v.text != "":
		return fmt.Sprintf("%.60q", v.text)
	default:
		return strconv.FormatFloat(v.number, 'f', -1, 64)
	}
}

// parser reads the value of a field, and reports false where that says nothing.
type parser func(record.Field) (value, bool, error)

// The most characters of the texts that aren't names.
const (
	maxPathLength = 2_000
	maxNoteLength = 10_000
)

// maxDegree bounds a degree of parallelism, so that the product of all of them can't overflow.
const maxDegree = 4096

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func parseText(limit int) parser {
	return func(f record.Field) (value, bool, error) {
		if f.Type == record.List {
			return value{}, false, errors.New("is a list: write one text")
		}
		text := f.String()
		if len(text) > limit && utf8.RuneCountInString(text) > limit {
			return value{}, false, fmt.Errorf("is over the limit of %d characters: shorten it", limit)
		}
		if strings.Contains(text, "\r") {
			text = lineEnds.Replace(text)
		}
		return textValue(text), text != "", nil
	}
}

func parseLine(limit int) parser {
	parse := parseText(limit)
	return func(f record.Field) (value, bool, error) {
		v, ok, err := parse(f)
		if strings.ContainsFunc(v.text, unicode.IsControl) {
			return value{}, false, fmt.Errorf("%s has a line break or another control character: take it out", f.Quoted())
		}
		return v, ok, err
	}
}

var parseName = parseLine(model.MaxNameLength)

var (
	// roundedID is what a spreadsheet leaves of a long number.
	roundedID = regexp.MustCompile(`^\d[.,]\d+E\+\d\d$`)
	// formattedID is a whole number as a spreadsheet or a data frame writes it. A short one, like 550.0, may be a version.
	formattedID = regexp.MustCompile(`^(?:[1-9]\d{8,}\.0|[1-9]\d{0,2}(?:[,\x{a0}\x{202f}]\d{3})+)$`)
)

// groupedID is a long number as much of Europe writes it. It might be a name too, so it is not mended.
var groupedID = regexp.MustCompile(`^[1-9]\d{0,2}(?:[. \x{a0}\x{202f}]\d{3}){3,}$`)

func parseRunID(f record.Field) (value, bool, error) {
	v, ok, err := parseName(f)
	switch {
	case f.IsBlank():
		return value{}, false, nil
	case v.text == "." || v.text == "..":
		return value{}, false, fmt.Errorf("%q can't be part of a run's address: choose another id", v.text)
	case strings.Contains(v.text, "E+") && roundedID.MatchString(v.text):
		return value{}, false, fmt.Errorf("%q is an id that a spreadsheet has rounded: format the column as text, and fill it in again", v.text)
	case strings.ContainsAny(v.text, ". \u00a0\u202f") && groupedID.MatchString(v.text):
		return value{}, false, fmt.Errorf("%q looks like an id that a spreadsheet has split into thousands: write its digits alone", v.text)
	case f.Type == record.Number:
		v.text = strings.TrimSuffix(v.text, ".0")
	case strings.ContainsAny(v.text, ".,\u00a0\u202f") && formattedID.MatchString(v.text):
		v.text = strings.NewReplacer(",", "", "\u00a0", "", "\u202f", "").Replace(strings.TrimSuffix(v.text, ".0"))
	}
	return v, ok, err
}

func parseChoice(choices ...string) parser {
	return func(f record.Field) (value, bool, error) {
		text := f.String()
		for _, choice := range choices {
			if strings.EqualFold(text, choice) {
				return textValue(choice), true, nil
			}
		}
		if f.IsBlank() {
			return value{}, false, nil
		}
		return value{}, false, fmt.Errorf("%s is not known: write %s", f.Quoted(), listWords(choices, "or"))
	}
}

// parseOption reads a name, or any way to say that there is none as the text given.
func parseOption(none string) parser {
	return func(f record.Field) (value, bool, error) {
		v, ok, err := parseName(f)
		if on, isSwitch, _ := f.Bool(); ok && (f.IsBlank() || isSwitch && !on) {
			v.text = none
		}
		return v, ok, err
	}
}

var attemptSuffix = regexp.MustCompile(`(?:/attempts/(\d{1,9}))+/?$`)

// parseRunURL gives the address of the run as the text, and the attempt that it names as the number.
func parseRunURL(f record.Field) (value, bool, error) {
	v, ok, err := parseLine(maxPathLength)(f)
	if !ok {
		return v, false, err
	}
	address, err := url.Parse(v.text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return value{}, false, fmt.Errorf("%s is not a web address: write one that starts with https:// or http://", f.Quoted())
	}
	if address.User != nil {
		return value{}, false, errors.New("has a user or a password, which everyone would see: take it out")
	}
	if i := strings.Index(v.text, "/attempts/"); i > len("https://") {
		if match := attemptSuffix.FindStringSubmatch(v.text[i:]); match != nil {
			attempt, _ := strconv.Atoi(match[1])
			v.text, v.number = strings.TrimSuffix(v.text, match[0]), float64(attempt)
		}
	}
	return v, true, nil
}

func parseDate(f record.Field) (value, bool, error) {
	date, err := f.Date()
	return value{date: date}, !date.IsZero(), err
}

func parseSwitch(f record.Field) (value, bool, error) {
	on, ok, err := f.Bool()
	return switchValue(on), ok, err
}

func parseFailed(f record.Field) (value, bool, error) {
	v, ok, err := parseSwitch(f)
	if _, isCount, _ := f.Count(); err != nil && isCount {
		err = fmt.Errorf("%s is neither true nor false: if the column counts requests, name it requests_failed", f.Quoted())
	}
	return v, ok, err
}

func parsePositive(f record.Field) (value, bool, error) {
	n, ok, err := f.Count()
	if ok && n == 0 {
		return value{}, false, errors.New("is 0: write a positive whole number, or leave it out")
	}
	return countValue(n), ok, err
}

// parseLayoutCount takes 0 for unknown, as files write it for a pool that isn't there.
func parseLayoutCount(limit int) parser {
	return func(f record.Field) (value, bool, error) {
		n, _, err := f.Count()
		if n > limit {
			return value{}, false, fmt.Errorf("%d is over the limit of %d: correct it", n, limit)
		}
		return countValue(n), n > 0, err
	}
}

func parseLength(f record.Field) (value, bool, error) {
	const maxLength = 999_999_999 // what the name of a workload can hold
	v, ok, err := parsePositive(f)
	if err != nil {
		if tokens, isLength := model.ParseLength(f.String()); isLength {
			v, ok, err = countValue(tokens), true, nil
		}
	}
	if v.number > maxLength {
		return value{}, false, fmt.Errorf("%s is too large for a length in tokens: correct it", f.Quoted())
	}
	return v, ok, err
}

// parseRate takes 0 and infinity for no rate.
func parseRate(f record.Field) (value, bool, error) {
	rate, _, err := f.Number()
	if rate < 0 {
		return value{}, false, fmt.Errorf("%s is negative: write requests a second, or leave it out", f.Quoted())
	}
	return value{number: rate}, rate > 0, err
}
