package model

import (
	"fmt"
	"strconv"
	"strings"
)

// ErrorKind says what sort of mistake an [Error] reports.
type ErrorKind int

// The kinds of error.
const (
	Invalid ErrorKind = iota + 1
	Unauthenticated
	Forbidden
	NotFound
	Conflict
	TooLarge
)

// Error is a mistake that the user can fix. Its message is shown to them, and says what to do next.
type Error struct {
	Kind    ErrorKind
	Message string
}

// Errorf returns an [*Error].
func Errorf(kind ErrorKind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// MaxProblems is the most problems that one reply lists.
const MaxProblems = 100

// Problem is one thing wrong with an uploaded file.
type Problem struct {
	File string `json:"file"`
	// Row counts from 1, and is 0 for a problem of the whole file.
	Row int `json:"row"`
	// Line counts from 1. It is given for a file that people write by hand and that has no rows, such as a plan.
	Line    int    `json:"line,omitzero"`
	Field   string `json:"field"`
	Message string `json:"message"`
}

// String gives the place and the message, such as "a.json: row 5: conc: must be positive".
func (p Problem) String() string {
	var parts []string
	if p.File != "" {
		parts = append(parts, p.File)
	}
	if p.Line > 0 {
		parts = append(parts, "line "+strconv.Itoa(p.Line))
	}
	if p.Row > 0 {
		parts = append(parts, "row "+strconv.Itoa(p.Row))
	}
	if p.Field != "" {
		parts = append(parts, p.Field)
	}
	return strings.Join(append(parts, p.Message), ": ")
}

// FileError refuses an upload for what is wrong with its files.
type FileError struct {
	// Problems holds the first MaxProblems of Total.
	Problems []Problem
	Total    int
	// Missing names the upload parameters that would supply what rows lack.
	Missing []string
	// Columns are those of the upload's tables, for a form on which to say what they hold.
	Columns []Column
}

// Column is a column of an uploaded table.
type Column struct {
	Title string
	// Example is its value in the first row.
	Example string
	// ReadAs names the field or metric that the title stands for. Where that isn't known, Meanings has those that it may.
	ReadAs   string
	Meanings []string
	// Assigned is the name that the user has given it instead, if any.
	Assigned string
}

// Add counts a problem, and keeps it if there is room.
func (e *FileError) Add(problem Problem) {
	e.Total++
	if len(e.Problems) < MaxProblems {
		e.Problems = append(e.Problems, problem)
	}
}

func (e *FileError) Error() string {
	switch len(e.Problems) {
	case 0:
		return "the file can't be read"
	case 1:
		return e.Problems[0].String()
	default:
		return fmt.Sprintf("%d problems, of which the first is: %s", max(e.Total, len(e.Problems)), e.Problems[0])
	}
}
