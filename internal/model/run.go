package model

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"
	"time"
)

// Status says whether a run is on the charts.
type Status string

// The statuses. Only a published run changes a chart.
const (
	Published Status = "published"
	Candidate Status = "candidate"
	Retracted Status = "retracted"
)

// Statuses lists the statuses.
var Statuses = []Status{Published, Candidate, Retracted}

// Mode says what a run does to the curve before it.
type Mode string

// The modes.
const (
	// Replace makes the run's points the whole curve.
	Replace Mode = "replace"
	// Append adds the run's points to the curve, replacing equal points.
	Append Mode = "append"
)

// Run is one CI execution. In an upload it holds only what the upload states, and the rest is zero.
type Run struct {
	// ID is chosen by the uploader.
	ID string `json:"id"`
	// Date is when the run was measured, in UTC.
	Date        time.Time `json:"date"`
	Status      Status    `json:"status"`
	Mode        Mode      `json:"mode"`
	Branch      string    `json:"branch"`
	Commit      string    `json:"commit"`
	URL         string    `json:"run_url"`
	PullRequest string    `json:"pr"`
	Note        string    `json:"note"`
	// Reason says why the run is retracted.
	Reason string `json:"retraction_reason"`
	// RetractedFrom is the status that a retracted run had, and gets back when it is restored.
	RetractedFrom Status `json:"retracted_from"`
}

// DayRunID names the run that results with no run of their own join.
func DayRunID(date time.Time) string { return string(DayOf(date)) }

// IsDayRun reports whether the run is named by a day. The id alone decides, so that it survives an export.
func (r *Run) IsDayRun() bool { return !Day(r.ID).Start().IsZero() }

// NeverPublished reports whether the run is a candidate, or was one until it was retracted. Such a run is compared with
// what is current, and any other with what it replaced.
func (r *Run) NeverPublished() bool { return r.Status == Candidate || r.RetractedFrom == Candidate }

// DefaultMode is the run's mode until an upload names one. Day runs append, so that files sent one by one add up.
func (r *Run) DefaultMode() Mode {
	if r.IsDayRun() {
		return Append
	}
	return Replace
}

// Absorb takes the earlier of two dates, and fills what the run lacks from another statement of the same run.
func (r *Run) Absorb(other *Run) {
	r.Date = Earlier(r.Date, other.Date)
	r.Status = cmp.Or(r.Status, other.Status)
	r.Mode = cmp.Or(r.Mode, other.Mode)
	r.Branch = cmp.Or(r.Branch, other.Branch)
	r.Commit = cmp.Or(r.Commit, other.Commit)
	r.URL = cmp.Or(r.URL, other.URL)
	r.PullRequest = cmp.Or(r.PullRequest, other.PullRequest)
	r.Note = cmp.Or(r.Note, other.Note)
	r.Reason = cmp.Or(r.Reason, other.Reason)
	r.RetractedFrom = cmp.Or(r.RetractedFrom, other.RetractedFrom)
}

// Compare orders runs by date, then by id: numeric ids first, by value, and the rest bytewise.
func (r *Run) Compare(other *Run) int {
	if order := r.Date.Compare(other.Date); order != 0 || r.ID == other.ID {
		return order
	}
	return cmp.Compare(r.SortKey(), other.SortKey())
}

// SortKey spells the id so that bytewise order is the order of [Run.Compare] among runs of one date.
func (r *Run) SortKey() string {
	if strings.Trim(r.ID, "0123456789") != "" {
		return "1" + r.ID
	}
	digits := strings.TrimLeft(r.ID, "0")
	return fmt.Sprintf("0%03d%s%s", len(digits), digits, r.ID[:len(r.ID)-len(digits)])
}

// Position encodes the run's place in history, so that bytewise order is the order of [Run.Compare].
func (r *Run) Position() []byte { return append(PositionAt(r.Date), r.SortKey()...) }

// PositionAt is below the position of every run from a time on, and above those of earlier runs.
func PositionAt(t time.Time) []byte {
	const signBit = 1 << 63 // flipped, so that times before 1970 come first
	return binary.BigEndian.AppendUint64(nil, uint64(t.UnixMicro())^signBit)
}
