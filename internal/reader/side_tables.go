package reader

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"paretoboard/internal/reader/record"
)

// A folder of results often holds tables that repeat them: a summary.csv, or a table in its README. Those would be
// stored as further results, or refuse the folder for what they leave out. So a table of an archive that isn't in our
// own names is held back until the end, and read only if no file is a better source.

// source ranks the files that may hold results, from the best.
type source uint8

const (
	// primary is a benchmark's own output, or rows with a throughput under one of our per-GPU names.
	primary source = iota
	titledTable
	markdownTable
	// unclearTable has no column that is surely a throughput.
	unclearTable
)

// maxHeldFields bounds the memory of the tables that are held back. A larger table is no summary.
const maxHeldFields = 500_000

// heldTable is a file whose reading is put off.
type heldTable struct {
	rows    []heldRow
	fields  int
	dropped bool
	// end is the error with which the file ended.
	end error
}

type heldRow struct {
	format *format
	record record.Record
}

func (f *file) rank(r *record.Record) source {
	best := unclearTable
	for _, field := range r.Fields {
		if c := flatColumns[squash(field.Key)]; c.isThroughput() {
			return primary
		} else if c, _ := readTitle(field.Key); c.isThroughput() {
			best = titledTable
		}
	}
	if best == titledTable && (f.markdown || strings.EqualFold(path.Ext(f.name), ".md")) {
		return markdownTable
	}
	return best
}

// readOrHold reads a row, unless its file may be a side table.
func (f *file) readOrHold(format *format, r *record.Record) error {
	in := f.reader
	if !f.started && f.packed && format == flatFormat {
		f.held, f.source = &heldTable{}, unclearTable
	}
	if f.started = f.started || format != nil; f.held == nil {
		return f.readAs(format, r)
	}
	t, row := f.held, heldRow{format, *r}
	row.record.Fields = slices.Clone(r.Fields)
	f.source, t.rows = min(f.source, f.rank(r)), append(t.rows, row)
	t.fields, in.heldFields = t.fields+len(r.Fields), in.heldFields+len(r.Fields)
	switch full := in.heldFields > maxHeldFields; {
	case f.source == primary, full && f.source != unclearTable && f.source <= in.bestSource:
		return f.release()
	case full:
		in.heldFields, t.rows, t.dropped = in.heldFields-t.fields, slices.Clone(t.rows[:1]), true
		return errNotResults
	default:
		return nil
	}
}

// release reads the rows that were held back, and ends the holding.
func (f *file) release() error {
	t := f.held
	f.held, f.reader.heldFields = nil, f.reader.heldFields-t.fields
	for i := range t.rows {
		if err := f.readAs(t.rows[i].format, &t.rows[i].record); err != nil {
			return err
		}
	}
	return nil
}

// readHeldTables reads those that are the best source of the upload, and ignores the others.
func (in *uploadReader) readHeldTables() error {
	best := in.bestSource
	for _, f := range in.heldFiles {
		best = min(best, f.source)
	}
	if best == unclearTable && in.accepted > 0 { // evals, or a changelog
		best = primary
	}
	for _, f := range in.heldFiles {
		if t := f.held; f.source == best && !t.dropped {
			if err := f.finish(cmp.Or(f.release(), t.end)); err != nil {
				return err
			}
			continue
		}
		first := &f.held.rows[0].record
		in.ignored, in.ignoredColumns = append(in.ignored, f.name), listColumns(in.ignoredColumns, first.Fields)
		if mentionsThroughput(first) {
			in.warnings.add("side_table", "", place{file: f.name},
				"this table was taken for a summary of the other files, and not stored: if it holds other results, upload it apart")
		}
	}
	return nil
}
