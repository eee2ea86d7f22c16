package reader

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"paretoboard/internal/charset"
	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// The limits on a changelog. InferenceX's had 502 entries in 200 kB in June 2026.
const (
	maxChangelogBytes   = 4 << 20
	maxChangelogEntries = 20_000
	// maxEntryItems bounds an entry's config keys, and the lines of its description.
	maxEntryItems = 500
)

// isRunChangelog recognises changelog_metadata.json, which holds the entries of one run.
func isRunChangelog(r *record.Record) bool {
	return r.Has("entries") && (r.Has("head_ref") || r.Has("entries.0.config-keys"))
}

func readRunChangelog(r *row) {
	if len(r.record.Fields) >= record.MaxFields/2 {
		r.problem("entries", "is too long for the changelog of one run: upload a whole project's as perf-changelog.yaml")
		return
	}
	if list := r.record.Get("entries"); list.Present() && list.Type != record.List {
		r.problem("entries", "is not a list: write it as [{\"config-keys\": […], \"description\": […]}]")
	}
	var groups [][]record.Field
	last := ""
	for _, f := range r.record.Fields {
		if path, inList := strings.CutPrefix(f.Key, "entries."); inList {
			index, key, _ := strings.Cut(path, ".")
			if f.Key = key; index != last {
				groups, last = append(groups, nil), index
			}
			groups[len(groups)-1] = append(groups[len(groups)-1], f)
		}
	}
	var entries []model.ChangelogEntry
	for _, fields := range groups {
		entries = append(entries, r.changelogEntry(fields))
	}
	if r.noteChangelogRun(); r.valid() {
		changelog := &r.reader.upload.Changelog
		changelog.Own = append(changelog.Own, entries...)
	}
}

// readProjectChangelog reads perf-changelog.yaml. A file about a single pull request belongs to the run, unless
// the run names another pull request. Any other holds a project's history, and must not all land on one run.
func readProjectChangelog(f *file) error {
	items, err := changelogItems(f.text)
	if mistake, ok := errors.AsType[*model.Error](err); ok {
		f.rejectFile(place{file: f.name}, mistake.Message)
		return nil
	} else if err != nil {
		return err
	}

	var entries []model.ChangelogEntry
	var date time.Time
	for i, item := range items {
		entry := &format{read: func(r *row) {
			read := r.changelogEntry(r.yamlFields(item))
			if r.noteChangelogRun(); r.valid() {
				entries, date = append(entries, read), r.statedRun().Date
			}
		}}
		if err := f.readRow(place{file: f.name, row: i + 1, line: item.Line}, entry, &record.Record{}); err != nil {
			return err
		}
	}

	changelog := &f.reader.upload.Changelog
	if changelog.Run != nil && len(entries) > 0 && describeOneRun(entries, changelog.Run) {
		changelog.Own = append(changelog.Own, entries...)
	} else {
		dateLastEntries(entries, date)
		changelog.Shared = append(changelog.Shared, entries...)
	}
	if len(changelog.Own)+len(changelog.Shared) > maxChangelogEntries {
		return &limitError{model.Problem{File: f.name, Message: "the upload is over the limit of 20,000 changelog entries: send it in parts"}}
	}
	return nil
}

// dateLastEntries gives the date of a changelog, which may be zero, to the entries of its last pull request.
func dateLastEntries(entries []model.ChangelogEntry, date time.Time) {
	for i := len(entries) - 1; !date.IsZero() && i >= 0 && entries[i].PullRequest == entries[len(entries)-1].PullRequest; i-- {
		entries[i].Date = cmp.Or(entries[i].Date, model.DayOf(date))
	}
}

func describeOneRun(entries []model.ChangelogEntry, run *model.Run) bool {
	first := entries[0]
	return !slices.ContainsFunc(entries, func(e model.ChangelogEntry) bool { return e.PullRequest != first.PullRequest }) &&
		(first.PullRequest == "" || run.PullRequest == "" || first.BelongsTo(run))
}

// changelogItems parses a YAML list. What is wrong with the file is a [*model.Error].
func changelogItems(text io.Reader) ([]*yaml.Node, error) {
	content, err := io.ReadAll(io.LimitReader(text, maxChangelogBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read the changelog: %w", err)
	}
	if len(content) > maxChangelogBytes {
		return nil, model.Errorf(model.TooLarge, "the changelog is over the limit of %d MiB: send it in parts", maxChangelogBytes>>20)
	}
	var items []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(charset.Decode(string(content)))); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return items, nil
		case err != nil:
			return nil, model.Errorf(model.Invalid, "the changelog is not valid YAML (%v): put quotes around a line that has a colon or starts with a sign", err)
		case len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null":
		case document.Content[0].Kind != yaml.SequenceNode:
			return nil, model.Errorf(model.Invalid, "the changelog is not a list: start each entry with \"- config-keys:\"")
		default:
			items = append(items, document.Content[0].Content...)
		}
	}
}

// yamlFields gives the texts of an entry as the fields that its JSON would have.
func (r *row) yamlFields(entry *yaml.Node) (fields []record.Field) {
	if entry.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(entry.Content, 2) {
		name, values := pair[0].Value, pair[1:]
		if name != "config-keys" && name != "description" && name != "pr-link" && name != "date" {
			continue
		}
		if pair[1].Kind == yaml.SequenceNode {
			values = pair[1].Content
		}
		for i, value := range values {
			switch {
			case value.Kind != yaml.ScalarNode:
				r.problem(name, "line %d is not plain text: put quotes around it", value.Line)
			case value.ShortTag() != "!!null":
				field := record.NewField(name, value.Value)
				field.Key += "." + strconv.Itoa(i)
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// changelogEntry reads the fields of one entry. A list may be given as a single text.
func (r *row) changelogEntry(fields []record.Field) (entry model.ChangelogEntry) {
	problems := r.problems
	add := func(texts []string, f record.Field, parse parser) []string {
		if v, ok, err := parse(f); r.check(f, err) && ok {
			return append(texts, r.reader.intern(v.text))
		}
		return texts
	}
	for _, f := range fields {
		switch name, _, _ := strings.Cut(f.Key, "."); {
		case !f.Present() || f.Type == record.List:
		case name == "config-keys":
			entry.ConfigKeys = add(entry.ConfigKeys, f, parseName)
		case name == "description":
			entry.Description = add(entry.Description, f, parseText(maxNoteLength))
		case name == "date":
			if date, err := f.Date(); r.check(f, err) {
				entry.Date = model.DayOf(date)
			}
		case name == "pr-link":
			entry.PullRequest = strings.Join(add(nil, f, parseLine(maxPathLength)), "")
		}
	}
	switch {
	case len(entry.Description) == 0 && r.problems == problems:
		r.problem("description", "is missing from an entry of the changelog: say what changed")
	case max(len(entry.ConfigKeys), len(entry.Description)) > maxEntryItems:
		r.problem("", "an entry of the changelog is over the limit of %d config keys or lines of description: split it", maxEntryItems)
	}
	return entry
}

// noteChangelogRun keeps what the parameters say of a run. The entry doesn't join it, as only the store can tell
// whether joining would create the run, and so set its status.
func (r *row) noteChangelogRun() {
	r.applyParameters()
	if changelog := &r.reader.upload.Changelog; changelog.Run == nil && r.values[fieldRun].present() {
		changelog.Run = new(r.statedRun())
	}
}
