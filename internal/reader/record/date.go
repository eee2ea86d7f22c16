package record

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/model"
)

var (
	// numericDate has the day and the month, in either order, before the year.
	numericDate = regexp.MustCompile(`^(\d{1,2})([./-]) ?(\d{1,2})[./-] ?(\d{4}|\d{2})((?:[ T,].*)?)$`)
	ordinal     = regexp.MustCompile(`(\d)(?:ST|ND|RD|TH)\b`)
	// dateAndClock parts a date from the time of day that follows it.
	dateAndClock = regexp.MustCompile(`^(.*?)(?:(?:[ T_]| AT )(\d{1,2}:\d\d.*))?$`)

	compactLayouts = []string{"20060102-150405", "20060102_150405", "20060102T150405Z", "20060102T150405", "2006-01-02_15-04-05", "20060102"}
	dayLayouts     = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006",
		"2-Jan-2006", "2-Jan-06", "2 Jan 06", "Mon 2 Jan 2006", "Mon Jan 2 2006", "Monday January 2 2006", "Monday 2 January 2006",
	}
	clockLayouts = []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"}
	// A zone's abbreviation is not among these, as it doesn't tell the offset.
	zoneLayouts = []string{"", "Z07:00", "Z0700", "Z07", "UTC", "GMT"}
)

// learnDate notes the order of day and month in a cell that can be read in only one way.
func (l *locale) learnDate(cell string) {
	if !strings.Contains(cell, "/") && strings.Count(cell, "-") < 2 && strings.Count(cell, ".") < 2 {
		return
	}
	if match := numericDate.FindStringSubmatch(cell); match != nil {
		first, _ := strconv.Atoi(match[1])
		second, _ := strconv.Atoi(match[3])
		l.dayFirst = l.dayFirst || first > 12 && second <= 12
		l.monthFirst = l.monthFirst || second > 12 && first <= 12
	}
}

// Date reads a day or a time, in UTC unless it has a zone. A blank field is the zero time, which is no error.
func (f Field) Date() (time.Time, error) {
	if f.IsBlank() {
		return time.Time{}, nil
	}
	date, _, err := model.ParseDate(f.String())
	if err != nil {
		if date, err = f.otherDate(err); err != nil {
			return time.Time{}, err
		}
	}
	if date = date.UTC().Truncate(time.Microsecond); date.Year() < 1970 || date.Year() > 9999 {
		return time.Time{}, fmt.Errorf("%s is not between 1970 and 9999: correct the year", f.Quoted())
	}
	return date, nil
}

// otherDate reads the spellings of programs and spreadsheets, and returns notADate for the rest.
func (f Field) otherDate(notADate error) (time.Time, error) {
	const longestDate = 64
	if len(f.Raw) > longestDate {
		return time.Time{}, fmt.Errorf("%s is not a date: write a day like 2026-06-02", f.Quoted())
	}
	text := strings.ToUpper(f.String())
	for _, layout := range compactLayouts {
		if date, err := time.Parse(layout, text); err == nil {
			return date, nil
		}
	}
	if date, ok := f.countedDate(); ok {
		return date, nil
	}
	text, err := f.yearFirst(text)
	if err != nil {
		return time.Time{}, err
	}
	text = strings.Join(strings.Fields(ordinal.ReplaceAllString(strings.ReplaceAll(text, ",", " "), "$1")), " ")
	parts := dateAndClock.FindStringSubmatch(text)
	for _, layout := range dayLayouts {
		if day, err := time.Parse(layout, parts[1]); err == nil {
			if date, ok := atClock(day, strings.ReplaceAll(parts[2], " ", "")); ok {
				return date, nil
			}
		}
	}
	return time.Time{}, notADate
}

func atClock(day time.Time, clock string) (time.Time, bool) {
	if clock == "" {
		return day, true
	}
	for _, layout := range clockLayouts {
		for _, zone := range zoneLayouts {
			if date, err := time.Parse(time.DateOnly+" "+layout+zone, day.Format(time.DateOnly)+" "+clock); err == nil {
				return date, true
			}
		}
	}
	return time.Time{}, false
}

// countedDate reads a number as seconds or milliseconds since 1970, or in a workbook as its count of days.
// The ranges hold the years from 2001 to about 2100, and don't overlap.
func (f Field) countedDate() (time.Time, bool) {
	const secondsPerDay = 24 * 60 * 60
	count, ok, _ := f.Number()
	switch {
	case !ok:
		return time.Time{}, false
	case 1e9 <= count && count < 4e9:
		return time.UnixMicro(int64(math.Round(count * 1e6))), true
	case 1e12 <= count && count < 4e12:
		return time.UnixMilli(int64(count)), true
	case f.locale != nil && f.locale.serialEpoch != 0 && 35_000 <= count && count < 73_000:
		// A count of days just holds a microsecond, and a second multiplication would round it away.
		// Saved with 15 digits, a whole second is off by up to five of them.
		date := time.UnixMicro(int64(math.Round((count - float64(f.locale.serialEpoch)) * (secondsPerDay * 1e6))))
		if second := date.Round(time.Second); date.Sub(second).Abs() <= 5*time.Microsecond {
			return second, true
		}
		return date, true
	default:
		return time.Time{}, false
	}
}

// yearFirst rewrites a date like 17/10/2025 as 2025-10-17, and leaves any other as it is.
func (f Field) yearFirst(text string) (string, error) {
	match := numericDate.FindStringSubmatch(text)
	if match == nil {
		return text, nil
	}
	day, mark, month, year, clock := match[1], match[2], match[3], match[4], match[5]
	var order locale
	order.learnDate(text)
	if !order.dayFirst && !order.monthFirst && f.locale != nil {
		order = *f.locale
	}
	if len(year) == 2 {
		if mark == "-" {
			return "", fmt.Errorf("%s is ambiguous, as the year may come first or last: write it like 2026-06-02", f.Quoted())
		}
		year = "20" + year
	}
	switch {
	case order.monthFirst && !order.dayFirst:
		day, month = month, day
	case order.dayFirst && !order.monthFirst, mark == ".", strings.TrimLeft(day, "0") == strings.TrimLeft(month, "0"):
	default:
		return "", fmt.Errorf("%s is ambiguous, as the day or the month may come first: write it like 2026-06-02", f.Quoted())
	}
	return year + "-" + month + "-" + day + clock, nil
}
