package analysis

import (
	"slices"
	"strings"
	"time"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// inferenceDays is the longest that a run may follow an entry's date, and still be taken for that entry's run.
const inferenceDays = 7

// Changelog finds the entries that describe a run in a series.
type Changelog struct {
	names *catalog.Catalog
	// byRun holds the entries that name their run. The others are by the number of their pull request, and by their date.
	byRun, byNumber map[string][]model.ChangelogEntry
	byDay           map[model.Day][]model.ChangelogEntry
}

// NewChangelog indexes entries.
func NewChangelog(entries []model.ChangelogEntry, names *catalog.Catalog) *Changelog {
	c := &Changelog{names, map[string][]model.ChangelogEntry{}, map[string][]model.ChangelogEntry{}, map[model.Day][]model.ChangelogEntry{}}
	for _, e := range entries {
		if number := model.ParsePullRequest(e.PullRequest).Number; e.Run != "" {
			c.byRun[e.Run] = append(c.byRun[e.Run], e)
		} else if c.byNumber[number] = append(c.byNumber[number], e); e.Date != "" {
			c.byDay[e.Date] = append(c.byDay[e.Date], e)
		}
	}
	return c
}

// HasDates reports whether any entry could be linked to a run by its date.
func (c *Changelog) HasDates() bool { return len(c.byDay) > 0 }

// stated lists the entries that name a run, or its pull request.
func (c *Changelog) stated(run *model.Run) []model.ChangelogEntry {
	return EntriesOf(run, slices.Concat(c.byRun[run.ID], c.byNumber[model.ParsePullRequest(run.PullRequest).Number]))
}

// About lists the entries of a run that name a series, or no series at all. since is the date of the series' run before.
func (c *Changelog) About(series model.Series, run *model.Run, since time.Time) []model.ChangelogEntry {
	own := c.stated(run)
	if len(own) > 0 {
		keys := c.keysOf(series)
		own = slices.DeleteFunc(own, func(e model.ChangelogEntry) bool { return len(e.ConfigKeys) > 0 && !namesAny(e, keys) })
	}
	return tidyEntries(append(own, c.Inferred(series, run, since)...))
}

// Inferred lists the entries that a run with no pull request is taken to be the run of: they name the series, and the
// run is of their date or the series' first after it.
func (c *Changelog) Inferred(series model.Series, run *model.Run, since time.Time) (entries []model.ChangelogEntry) {
	if run.PullRequest != "" || !c.HasDates() {
		return nil
	}
	for back := 0; back <= inferenceDays; back++ {
		if day := model.DayOf(run.Date.AddDate(0, 0, -back)); back == 0 || day > model.DayOf(since) {
			entries = append(entries, c.byDay[day]...)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	keys := c.keysOf(series)
	entries = slices.DeleteFunc(entries, func(e model.ChangelogEntry) bool { return !namesAny(e, keys) })
	for i := range entries {
		entries[i].Link = model.InferredLink
	}
	return entries
}

// OfRun lists all the entries of a run. since holds its series, each with the date of its run before.
func (c *Changelog) OfRun(run *model.Run, since map[model.Series]time.Time) []model.ChangelogEntry {
	entries := c.stated(run)
	for series, date := range since {
		entries = append(entries, c.Inferred(series, run, date)...)
	}
	return tidyEntries(entries)
}

func (c *Changelog) keysOf(series model.Series) map[string]bool {
	keys := map[string]bool{}
	for _, key := range configKeys(series, c.names) {
		keys[key] = true
	}
	return keys
}

func namesAny(e model.ChangelogEntry, keys map[string]bool) bool {
	return slices.ContainsFunc(e.ConfigKeys, func(pattern string) bool { return matchesAny(strings.ToLower(pattern), keys) })
}
