package web

import (
	"net/url"
	"slices"
	"strings"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/reader"
)

// previewRows is the most results that a preview shows.
const previewRows = 10

// UploadList is a page of the list of uploads.
type UploadList struct {
	Uploads []model.UploadRecord
	// Next is the id that older uploads are below, or empty if there are none.
	Next string
	// Changed is the id of the upload that was just stored or withdrawn, and ChangedLink the path and query that show it.
	Changed, ChangedLink string
}

// UploadReview is what became of a try at an upload, which stored nothing.
type UploadReview struct {
	Files []string
	// Carried holds the hidden fields that stand for the files. Without it they must be sent again.
	Carried url.Values
	// Parameters lists those that can be given, and Given has those that were.
	Parameters  []reader.Parameter
	Given       url.Values
	SkipInvalid bool
	// OnlyCandidates is true for a token that can upload nothing else. It has no status to pick, and must name a run.
	OnlyCandidates bool

	// Refusal says why the upload can't be stored as it is. Problems and Missing are those of a [model.FileError].
	Refusal  string
	Problems []model.Problem
	Missing  []string

	// Columns are those of the tables among the files.
	Columns []model.Column

	// Upload and Receipt are what would be stored. Receipt is nil after a refusal.
	Upload  *model.Upload
	Receipt *model.Receipt
	// Fingerprint is sent back to confirm this very preview. Outdated says that another one was confirmed.
	Fingerprint string
	Outdated    bool
}

// isAsked reports whether a parameter has a place in plain view: the files lack it, or it has been given.
func (r UploadReview) isAsked(name string) bool {
	undated := r.Receipt != nil && slices.ContainsFunc(r.Receipt.Warnings, func(w model.Warning) bool { return w.Code == "no_date" })
	advised := slices.ContainsFunc(r.Problems, func(p model.Problem) bool { return strings.Contains(p.Message, "the pattern") })
	return name == "pattern" && advised || slices.Contains(r.Missing, name) || r.Given.Has(name) || name == "date" && undated ||
		name == "run" && r.OnlyCandidates
}

func (r UploadReview) asked() []reader.Parameter {
	return slices.DeleteFunc(slices.Clone(r.Parameters), func(p reader.Parameter) bool { return !r.isAsked(p.Name) || !r.hasField(p) })
}

func (r UploadReview) optional(group string) []reader.Parameter {
	return slices.DeleteFunc(slices.Clone(r.Parameters), func(p reader.Parameter) bool { return p.Group != group || r.isAsked(p.Name) || !r.hasField(p) })
}

// hasField is false for the parameters that the chosen files and the table of columns supply, or the token decides.
func (r UploadReview) hasField(p reader.Parameter) bool {
	return p.Name != "filename" && p.Name != "column" && (p.Name != "status" || !r.OnlyCandidates)
}

// asksForFix reports whether the form itself asks for what the refusal is about, so that the list of problems can stay folded.
func (r UploadReview) asksForFix() bool {
	return len(r.Missing) > 0 || r.needsColumns() && slices.ContainsFunc(r.Problems, func(p model.Problem) bool { return strings.Contains(p.Message, "--column") })
}

// needsColumns reports whether the user has a column to explain, or has just done so.
func (r UploadReview) needsColumns() bool {
	return slices.ContainsFunc(r.Columns, func(c model.Column) bool {
		return c.Assigned != "" || len(c.Meanings) > 0 || c.ReadAs == "" && r.Receipt == nil
	})
}

// columnChoices lists the names that a column can be given, each once, and the likely ones first.
func columnChoices(c model.Column) []reader.NameGroup {
	groups := []reader.NameGroup{{Label: "Likely", Names: c.Meanings}}
	for _, group := range reader.AssignableNames() {
		group.Names = slices.DeleteFunc(group.Names, func(name string) bool { return slices.Contains(c.Meanings, name) })
		groups = append(groups, group)
	}
	return slices.DeleteFunc(groups, func(group reader.NameGroup) bool { return len(group.Names) == 0 })
}

// shownProblems lists what refuses the upload, or what is wrong with the rows that it leaves out.
func (r UploadReview) shownProblems() []model.Problem {
	if r.Receipt != nil {
		return r.Receipt.Problems
	}
	return r.Problems
}

// outcome says in a few words what the upload would do.
func (r UploadReview) outcome() string {
	noun := "new result"
	if r.Receipt.Evals+r.Receipt.JobCounts > 0 {
		noun = "new row"
	}
	parts := []string{number.Count(r.Receipt.Added, noun)}
	for _, part := range []struct {
		count int
		words string
	}{{r.Receipt.Failed, "of them failed"}, {r.Receipt.Unchanged, "stored already"}, {r.Receipt.Skipped, "left out"}} {
		if part.count > 0 {
			parts = append(parts, number.Fixed(float64(part.count), 0)+" "+part.words)
		}
	}
	return strings.Join(parts, ", ")
}

var parameterGroups = []struct{ name, title string }{
	{"run", "Run"}, {"series", "Series"}, {"recipe", "Recipe"}, {"point", "Load"}, {"layout", "Layout"}, {"file", "File names"},
}

// choicesOf lists the values of a parameter that has only a few.
func choicesOf(p reader.Parameter) []string {
	if p.Switch {
		return []string{"true", "false"}
	}
	return p.Choices
}

// suggestions lists the catalog's entries for a parameter that names one.
func (f Frame) suggestions(p reader.Parameter) []catalog.Entry {
	return slices.DeleteFunc(slices.Clone(f.Catalog.Entries()), func(e catalog.Entry) bool { return string(e.Kind) != p.Name })
}
