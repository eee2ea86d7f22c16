package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// RunNotes is what was written of one run. Run is nil for the entries that belong to no run in view.
type RunNotes struct {
	Run     *model.Run
	Entries []model.ChangelogEntry
}

// EntriesOf returns the entries that describe a run, once each and in an order that doesn't depend on their uploads'.
func EntriesOf(run *model.Run, changelog []model.ChangelogEntry) []model.ChangelogEntry {
	return tidyEntries(slices.DeleteFunc(slices.Clone(changelog), func(e model.ChangelogEntry) bool { return !e.BelongsTo(run) }))
}

// Annotate gathers the notes and changelog entries of some histories, by run and newest first. An entry counts if it was
// uploaded for one of their runs, or if its config keys name one of their series. Those of no such run come last.
func Annotate(histories []History, changelog []model.ChangelogEntry, names *catalog.Catalog) []RunNotes {
	keys, runs := map[string]bool{}, map[string]*model.Run{}
	index, inferred := NewChangelog(changelog, names), map[string][]model.ChangelogEntry{}
	for _, history := range histories {
		maps.Copy(keys, index.keysOf(history.Series))
		var since time.Time
		for i := range history.Steps {
			step := &history.Steps[i]
			inferred[step.Run.ID] = append(inferred[step.Run.ID], index.Inferred(step.Series, step.Run, since)...)
			runs[step.Run.ID], since = step.Run, step.Run.Date
		}
	}
	byNumber := map[string][]model.ChangelogEntry{}
	for _, e := range changelog {
		if e.Run == "" && namesAny(e, keys) {
			number := model.ParsePullRequest(e.PullRequest).Number
			byNumber[number] = append(byNumber[number], e)
		}
	}

	var notes []RunNotes
	shown := map[string]bool{}
	for _, run := range slices.Backward(slices.SortedFunc(maps.Values(runs), (*model.Run).Compare)) {
		entries := EntriesOf(run, slices.Concat(index.byRun[run.ID], byNumber[model.ParsePullRequest(run.PullRequest).Number]))
		if entries = tidyEntries(append(entries, inferred[run.ID]...)); len(entries) > 0 || run.Note != "" {
			notes = append(notes, RunNotes{run, entries})
		}
		for _, e := range entries {
			shown[entryText(e)] = true
		}
	}
	rest := slices.Concat(slices.Collect(maps.Values(byNumber))...)
	if rest = slices.DeleteFunc(rest, func(e model.ChangelogEntry) bool { return shown[entryText(e)] }); len(rest) > 0 {
		notes = append(notes, RunNotes{Entries: tidyEntries(rest)})
	}
	return notes
}

// tidyEntries sorts entries in place, the latest pull request first, and drops those that say the same.
func tidyEntries(entries []model.ChangelogEntry) []model.ChangelogEntry {
	slices.SortFunc(entries, func(a, b model.ChangelogEntry) int {
		first, second := model.ParsePullRequest(a.PullRequest).Number, model.ParsePullRequest(b.PullRequest).Number
		if order := cmp.Or(len(second)-len(first), cmp.Compare(second, first)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(entryText(a), entryText(b)), cmp.Compare(a.Link, b.Link), cmp.Compare(b.Date, a.Date))
	})
	return slices.CompactFunc(entries, func(a, b model.ChangelogEntry) bool { return entryText(a) == entryText(b) })
}

func entryText(e model.ChangelogEntry) string {
	return strings.Join(slices.Concat([]string{e.PullRequest}, e.ConfigKeys, []string{""}, e.Description), "\x00")
}

// configKeys lists the keys by which a changelog may name a series: MODEL-PRECISION-HARDWARE-FRAMEWORK, then perhaps
// "disagg", the workload, the method of speculative decoding and the variant.
func configKeys(s model.Series, names *catalog.Catalog) []string {
	spellings := func(kind model.Dimension) []string {
		entry, _ := names.Entry(kind, kind.Of(s))
		return append([]string{kind.Of(s)}, entry.Aliases...)
	}
	keys := spellings(model.DimModel)
	extend := func(optional bool, words ...string) {
		var longer []string
		if optional {
			longer = slices.Clone(keys)
		}
		for _, key := range keys {
			for _, word := range words {
				longer = append(longer, key+"-"+strings.ToLower(word))
			}
		}
		keys = longer
	}
	extend(false, spellings(model.DimPrecision)...)
	extend(false, s.Hardware)
	extend(false, spellings(model.DimFramework)...)
	if s.Disagg {
		extend(true, "disagg")
	}
	extend(true, s.Workload)
	if s.Spec != model.NoSpec {
		extend(s.Disagg, s.Spec) // one key of a disaggregated recipe often sweeps it with and without
	}
	if s.Variant != "" {
		extend(true, s.Variant)
	}
	return keys
}

func matchesAny(pattern string, keys map[string]bool) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return keys[pattern]
	}
	for key := range keys {
		if matchesParts(parts, key) {
			return true
		}
	}
	return false
}

// matchesParts reports whether a key is made of the parts of a pattern with any text between them. Unlike path.Match, it
// gives no meaning to a slash, a bracket or a question mark, all of which a name may have.
func matchesParts(parts []string, key string) bool {
	rest, ok := strings.CutPrefix(key, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if !ok {
			break
		}
		_, rest, ok = strings.Cut(rest, part)
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}
