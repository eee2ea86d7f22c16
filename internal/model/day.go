package model

import (
	"fmt"
	"strings"
	"time"
)

// Day is a calendar day in UTC, written YYYY-MM-DD. Days sort as strings, and the empty one is no day.
type Day string

// DayOf returns the day on which a time falls in UTC.
func DayOf(t time.Time) Day { return Day(t.UTC().Format(time.DateOnly)) }

// ParseDay reads a day, or takes the day of a timestamp.
func ParseDay(text string) (Day, error) {
	t, _, err := ParseDate(text)
	if err != nil {
		return "", err
	}
	return DayOf(t), nil
}

// Start is 00:00 UTC on the day, or the zero time for what is no day.
func (d Day) Start() time.Time {
	start, _ := time.Parse(time.DateOnly, string(d))
	return start
}

// End is the last microsecond of the day.
func (d Day) End() time.Time { return d.Start().AddDate(0, 0, 1).Add(-time.Microsecond) }

// ParseDate reads the date of a request: a day, which is 00:00 UTC, or an RFC 3339 timestamp, which is in UTC if it
// has no zone. It keeps microseconds, as Postgres does.
func ParseDate(text string) (date time.Time, isDay bool, err error) {
	text = strings.TrimSpace(text)
	if day, err := time.Parse(time.DateOnly, text); err == nil && isWritable(day) {
		return day, true, nil
	}
	// People type a space for the T, and a URL turns the + of an unescaped zone into one.
	stamp := strings.ToUpper(text)
	if day := len(time.DateOnly); len(stamp) > day && stamp[day] == ' ' {
		stamp = stamp[:day] + "T" + stamp[day+1:]
	}
	stamp = strings.Replace(stamp, " ", "+", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04"} {
		if date, err := time.Parse(layout, stamp); err == nil && isWritable(date) {
			return date.UTC().Truncate(time.Microsecond), false, nil
		}
	}
	return time.Time{}, false, fmt.Errorf("%q is not a date: write a day like 2026-06-02 or a time like 2026-06-02T14:30:00Z", text)
}

// isWritable reports whether a time has a year of four digits in UTC, as replies need, and is not the zero that means none.
func isWritable(t time.Time) bool { return t.UTC().Year() > 1 && t.UTC().Year() <= 9999 }

// ParseAsOf reads the date up to which runs count. A day counts to its end.
func ParseAsOf(text string) (time.Time, error) {
	date, isDay, err := ParseDate(text)
	if isDay {
		date = DayOf(date).End()
	}
	return date, err
}

// Earlier returns the earlier of two times, of which a zero one is none.
func Earlier(a, b time.Time) time.Time {
	if b.IsZero() || !a.IsZero() && a.Before(b) {
		return a
	}
	return b
}
