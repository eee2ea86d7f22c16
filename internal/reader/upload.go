package reader

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/reader/record"
	"paretoboard/internal/reader/unpack"
)

// The limits on what an upload holds. Together they keep the largest one within about 500 MB of memory.
const (
	maxRows          = 200_000
	maxSeries        = 50_000
	maxNumericFields = 1_000
	maxExtras        = 5_000_000
	maxFieldNames    = 10_000
	maxTextBytes     = 64 << 20
)

// limitError ends an upload at once, whether or not invalid rows are being skipped.
type limitError struct{ model.Problem }

func (e *limitError) Error() string { return e.String() }

// uploadReader is an upload while it is being read.
type uploadReader struct {
	ctx         context.Context
	now         time.Time
	skipInvalid bool
	// given holds the parameters for the current file: those of the upload, and those that the pattern takes from its path.
	given        *values
	parameters   values
	pattern      *pathPattern
	patternError error
	assignments  map[string]*assignment // by the key of a title

	upload  *model.Upload
	runs    map[string]*model.Run
	ignored []string
	// firstRefusal says what the first ignored file of a known kind is.
	firstRefusal string
	// printed holds the results found in logs, which are read last.
	printed []*printedResult
	// accepted and skipped count the valid and the invalid rows, and readFiles the files that are in a known format.
	accepted, skipped, readFiles int
	// bestSource is that of the results read so far. heldFiles may be side tables, and have heldFields in all.
	bestSource source
	heldFiles  []*file
	heldFields int
	// listed has the columns of the tables that were read, and ignoredColumns those of the others.
	listed, ignoredColumns []model.Column
	// noWorkload lists the failed results of no known workload, and ownWorkloads the first two that files were found to have.
	noWorkload   []*model.Result
	ownWorkloads []string
	// jobCountFile is the number, from 1, of the file that the last job count came from.
	jobCountFile int
	equalEvals   map[evalInFile]int
	// curves has the runs of each curve that InferenceX's API names, and dashboardRuns the first run of each series of its CSV.
	curves        map[sharedCurve]map[*model.Run]bool
	dashboardRuns map[model.Series]*model.Run
	// unreadable is set by a file of which an unknown part is lost, so that there is no skipping it.
	unreadable bool
	problems   problems
	warnings   warnings

	// text buffers the file being read. An archive may hold thousands, so there is only one.
	text *bufio.Reader
	// row is the one being read. It is large, so there is only one.
	row row
	// series is where that row's series is put together, which spares an allocation.
	series    model.Series
	allSeries map[model.Series]bool
	// Rows mostly repeat the text of others, which is stored and worked on once.
	texts      map[string]string
	textBytes  int
	columns    map[string]*column
	inferenceX columnCache
	recipes    map[model.Recipe]cleanRecipe
	workloads  map[string]lengths
	parsed     [len(values{})]parsed // the last of each field
	extras     int
}

func newUploadReader(ctx context.Context, opts Options) *uploadReader {
	in := &uploadReader{
		bestSource: unclearTable, ctx: ctx, now: opts.Now, skipInvalid: opts.SkipInvalid, upload: &model.Upload{Silent: opts.Silent},
		text: bufio.NewReaderSize(nil, unpack.PeekSize),
		runs: map[string]*model.Run{}, allSeries: map[model.Series]bool{}, texts: map[string]string{}, columns: map[string]*column{},
		recipes: map[model.Recipe]cleanRecipe{}, workloads: map[string]lengths{},
		equalEvals: map[evalInFile]int{}, curves: map[sharedCurve]map[*model.Run]bool{}, dashboardRuns: map[model.Series]*model.Run{},
	}
	in.given = &in.parameters
	return in
}

// intern returns the one shared copy of a text, which doesn't hold on to the row it came from.
func (in *uploadReader) intern(text string) string {
	const overhead = 64 // bytes of an entry in the map
	kept, ok := in.texts[text]
	if !ok {
		kept = strings.Clone(text)
		in.texts[kept] = kept
		in.textBytes += len(kept) + overhead
	}
	return kept
}

func (in *uploadReader) lastResult() *model.Result {
	return in.upload.Results[len(in.upload.Results)-1]
}

// checkLimits returns an error once the upload has grown past a limit.
func (in *uploadReader) checkLimits(file string) error {
	var limit string
	switch {
	case in.accepted+in.skipped > maxRows:
		limit = "200,000 results"
	case len(in.allSeries) > maxSeries:
		limit = "50,000 series"
	case in.extras > maxExtras:
		limit = "5,000,000 values of fields that aren't known metrics"
	case len(in.columns) > maxFieldNames:
		limit = "10,000 different names of fields"
	case in.textBytes > maxTextBytes:
		limit = fmt.Sprintf("%d MiB of distinct names, notes and recipes", maxTextBytes>>20)
	default:
		return in.ctx.Err()
	}
	return &limitError{model.Problem{File: file, Message: "the upload is over the limit of " + limit + ": send it in parts"}}
}

// refuse returns the error of an upload that was cut off by a problem, which comes first so that it is among those listed.
func (in *uploadReader) refuse(problem model.Problem) error {
	problem.File = record.CleanText(problem.File)
	refusal := in.report(false)
	refusal.Problems = slices.Insert(refusal.Problems, 0, problem)
	refusal.Problems = refusal.Problems[:min(len(refusal.Problems), model.MaxProblems)]
	refusal.Total++
	return refusal
}

func (in *uploadReader) finish() (*Reading, error) {
	report := in.report(in.accepted == 0)
	switch {
	case report.Total > 0 && (!in.skipInvalid || in.unreadable || in.accepted == 0):
		return nil, report
	case in.readFiles == 0:
		message := "no file of the upload holds results" + in.listIgnored() + ": " + cmp.Or(in.firstRefusal, knownFormats)
		return nil, in.refuse(model.Problem{File: in.upload.Filename, Message: message})
	case in.accepted == 0:
		in.warnings.add("empty", "", place{}, "the upload holds no results, so nothing was stored: check that the benchmark wrote its output")
	}
	in.addFingerprints()
	in.appendLaterRuns()
	in.inferFailedWorkloads()
	in.warnOfUnusedAssignments()
	return &Reading{Upload: in.upload, Skipped: in.skipped, Problems: report.Problems, Ignored: in.ignored, Warnings: in.warnings.list(), Columns: in.listed}, nil
}

// report returns what is wrong with the upload.
func (in *uploadReader) report(noneValid bool) *model.FileError {
	// The parameter would override the workloads that other files were found to have.
	if len(in.ownWorkloads) > 0 && slices.ContainsFunc(in.problems.missing, func(m missingField) bool { return m.parameter == fieldWorkload.String() }) {
		in.problems.caution = "other files are of " + listWords(in.ownWorkloads, "and") + ", and the parameter workload would apply to them too, " +
			"so upload these apart unless all are of one workload"
	}
	report := in.problems.report(noneValid)
	if len(in.ownWorkloads) > 1 {
		report.Missing = slices.DeleteFunc(report.Missing, func(name string) bool { return name == fieldWorkload.String() })
	}
	if report.Columns = in.listed; len(in.listed) == 0 && in.bestSource != primary {
		report.Columns = in.ignoredColumns
	}
	return report
}

func (in *uploadReader) listIgnored() string {
	if len(in.ignored) == 0 {
		return ""
	}
	return " (it has " + number.FirstOf(in.ignored, 5) + ")"
}
