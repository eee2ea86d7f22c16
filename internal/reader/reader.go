// Package reader turns the bytes of a request into a checked [model.Upload].
//
// The way in has four steps. Package unpack finds the files within the body. Package record makes rows of each, be it
// JSON, CSV or XLSX. A format recognises a row by the names of its fields, and says what the row states and what can be
// inferred from it. Last, the upload's parameters fill the gaps, and the row is checked and becomes a result.
//
// # Adding a format
//
// A format is a recogniser and a parser, in a file of its own, and an entry of the table in formats.go.
//
// The parser of results calls [row.state], [row.infer] and [row.measure], and ends with [row.addResult]. A parser of
// anything else reads row.record, reports problems with [row.problem] or [row.check], and if [row.valid] appends to a field
// of row.reader.upload. For the same names, parameters and runs as results have, it states its fields in the same way
// and calls [row.series], [row.layout], [row.require] and, once the row is valid, [row.joinRun]. Text that is kept goes
// through [uploadReader.intern]. Counting rows, skipping invalid ones and the limits are taken care of.
//
// YAML gives the same rows as JSON. Printed output takes a scanner that turns it into the fields of its JSON: see logs.go.
// Any other kind of file is an entry of the table of documents in formats.go.
package reader

import (
	"context"
	"errors"
	"io"
	"net/url"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/unpack"
)

// Options says how to read a body.
type Options struct {
	// Params are the upload's parameters, each of which must be among [Parameters].
	Params url.Values
	// ContentType matters only for the boundary of a multipart body. Formats are recognised by their content.
	ContentType string
	// Now dates the day run of results that have neither a run nor a date.
	Now time.Time
	// Silent becomes that of the upload.
	Silent bool
	// SkipInvalid leaves out the invalid rows instead of refusing the upload.
	SkipInvalid bool
	// OnlyFiles passes over the fields of a form that aren't files, for a caller that has read them itself.
	OnlyFiles bool
}

// Reading is what a body holds.
type Reading struct {
	Upload *model.Upload
	// Skipped counts the invalid rows that were left out, and Problems says what was wrong with the first of them.
	Skipped  int
	Problems []model.Problem
	// Ignored names the files of an archive that hold no results.
	Ignored  []string
	Warnings []model.Warning
	// Columns are those of the tables that were read, other than exports.
	Columns []model.Column
}

// Read reads a body in any format that is known, within any containers.
//
// A parameter that is unknown or malformed gives a [*model.Error]. Anything wrong with the files, a limit included,
// gives a [*model.FileError]. The errors of the body and the context are returned wrapped.
func Read(ctx context.Context, body io.Reader, opts Options) (*Reading, error) {
	in := newUploadReader(ctx, opts)
	if err := in.readParameters(opts.Params); err != nil {
		return nil, err
	}
	err := unpack.Walk(ctx, body, in.upload.Filename, opts.ContentType, func(file unpack.File) error {
		if opts.OnlyFiles && file.FormField != "" {
			return nil
		}
		return in.readFile(file)
	})
	if err == nil {
		err = in.readPrinted()
	}
	if err == nil {
		err = in.readHeldTables()
	}
	if refusal, ok := errors.AsType[*unpack.Error](err); ok {
		return nil, in.refuse(model.Problem{File: refusal.File, Message: refusal.Message})
	}
	if limit, ok := errors.AsType[*limitError](err); ok {
		return nil, in.refuse(limit.Problem)
	}
	if err != nil {
		return nil, err
	}
	return in.finish()
}
