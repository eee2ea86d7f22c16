// Package present puts the answers of package analysis in words. Pages, Markdown, feeds and commands all take their sentences
// from here, so they say the same thing.
package present

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/recipe"
)

// The outcomes that aren't verdicts.
const (
	OutcomeAllFailed    = "all jobs failed"
	OutcomeNarrowed     = "narrowed"
	OutcomeAccuracyFell = "lower accuracy"
)

// OutcomeCount is the number of series that have a verdict, or one of the other outcomes.
type OutcomeCount struct {
	Outcome string
	Series  int
}

// OutcomeCounts lists the counts that aren't 0, worst first.
func OutcomeCounts(t analysis.VerdictCounts) []OutcomeCount {
	counts := []OutcomeCount{{OutcomeAllFailed, t.AllFailed}}
	for _, verdict := range frontier.Verdicts {
		if verdict == frontier.Incomparable {
			counts = append(counts, OutcomeCount{OutcomeNarrowed, t.Narrowed})
		}
		counts = append(counts, OutcomeCount{string(verdict), t.Of(verdict)})
	}
	counts = append(counts, OutcomeCount{OutcomeAccuracyFell, t.AccuracyFell})
	return slices.DeleteFunc(counts, func(c OutcomeCount) bool { return c.Series == 0 })
}

func (c OutcomeCount) String() string {
	if c.Outcome == OutcomeAllFailed || c.Outcome == OutcomeAccuracyFell {
		return fmt.Sprintf("%d with %s", c.Series, c.Outcome)
	}
	return fmt.Sprintf("%d %s", c.Series, c.Outcome)
}

// Verdicts sums up the counts, such as "1 regressed, 1 narrowed, 3 improved".
func Verdicts(t analysis.VerdictCounts) string {
	var words []string
	for _, count := range OutcomeCounts(t) {
		words = append(words, count.String())
	}
	return cmp.Or(strings.Join(words, ", "), "nothing to compare")
}

// Outcomes is the series' verdict and whether it is narrowed, or else that all its jobs failed.
func Outcomes(v *analysis.SeriesVerdict) []string {
	switch {
	case v.AllFailed:
		return []string{OutcomeAllFailed}
	case v.Narrowed:
		return []string{string(v.Verdict), OutcomeNarrowed}
	default:
		return []string{string(v.Verdict)}
	}
}

// Base names the base, as the end of a sentence. quote formats a run's id.
func Base(c *analysis.Comparison, quote func(string) string) string {
	switch {
	case c.Base != nil:
		return "run " + quote(*c.Base)
	case c.From != nil:
		return "the curves as of " + asOfText(*c.From)
	case c.Run.NeverPublished():
		return "the current curves"
	default:
		return "the curves that it replaced"
	}
}

// Period names the two dates that are compared.
func Period(c *analysis.Comparison) string {
	if c.To == nil {
		return "since " + asOfText(*c.From)
	}
	return "from " + asOfText(*c.From) + " to " + asOfText(*c.To)
}

// asOfText writes a date as [model.ParseAsOf] reads it: the end of a day as that day, and any other time in full.
func asOfText(t time.Time) string {
	if day := model.DayOf(t); model.DayOf(t.Add(time.Microsecond)) != day {
		return string(day)
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// NothingComparedReason says why no frontier was compared with another, or is empty if one was.
func NothingComparedReason(c *analysis.Comparison) string {
	switch {
	case c.Verdicts.Measured() > 0:
		return ""
	case len(c.Series) == 0 && c.Run == nil:
		return "Nothing was compared: no matching series has a run between these dates."
	case len(c.Series) == 0:
		return "Nothing was compared: the run has no result that counts in a matching series."
	case c.Verdicts.AllFailed == len(c.Series):
		return "Nothing was compared: every job failed."
	case c.Verdicts.New == len(c.Series):
		return "Nothing was compared: no series has a base. If these series aren't new, check the names that they were uploaded under."
	default:
		return "Nothing was compared: no series has a range of interactivity in common with its base."
	}
}

// Remarks are sentences on what the verdict alone doesn't tell. They hold no text of users'.
func Remarks(s *analysis.SeriesComparison) []string {
	var remarks []string
	switch {
	case s.AllFailed:
		return []string{"Every job failed, so there is no curve to judge. The chart keeps what it had of this series."}
	case s.Head == nil:
		remarks = append(remarks, "No point has both a throughput and an interactivity, so there is no frontier to judge.")
	case s.Base == nil && s.BaseRun != nil:
		remarks = append(remarks, "No point of the base has both a throughput and an interactivity, so it has no frontier to compare with.")
	}
	if s.SLO != nil {
		remarks = append(remarks, SLOChange(s.SLO))
	}
	if s.Backdated {
		remarks = append(remarks, "The run is dated before the current curve. Publishing keeps its date, and later runs still supersede it on the chart.")
	}
	if lost := countPoints(s, func(p analysis.PointChange) bool { return p.Head != nil && p.Head.LostRequests }); lost > 0 {
		remarks = append(remarks, number.Count(lost, "job")+" lost requests: over 5% failed, so the load was lighter than it says.")
	}
	if alone := countPoints(s, movedFar); alone > 0 && s.Performance == judge.Same && s.RecipesPerPoint() < 2 {
		remarks = append(remarks, number.Count(alone, "job")+" moved by over 10% while the rest held. That is too few to count: see the points, and re-run them.")
	}
	if s.Masked {
		remarks = append(remarks, "A secret in the recipe is masked on both sides, so a change in its value can't be seen.")
	}
	if s.Unrecorded != "" {
		remarks = append(remarks, "The "+s.Unrecorded+" has no flags or variables on record, so those of the other side may not be changes.")
	}
	if slices.ContainsFunc(s.Recipe, func(d recipe.Difference) bool {
		return d.Part == recipe.PartImage && (len(d.Base.Values) == 0 || len(d.Head.Values) == 0)
	}) {
		remarks = append(remarks, "Only one side has its image on record, so the image may not have changed.")
	}
	return remarks
}

func countPoints(s *analysis.SeriesComparison, wanted func(analysis.PointChange) bool) (count int) {
	for _, p := range s.Points {
		if wanted(p) {
			count++
		}
	}
	return count
}

func movedFar(p analysis.PointChange) bool {
	const far = 0.1
	return p.InteractivityChange != nil && p.ThroughputChange != nil &&
		(min(*p.InteractivityChange, *p.ThroughputChange) > far || max(*p.InteractivityChange, *p.ThroughputChange) < -far)
}

// Frontier gives the estimated change of the frontier, which is empty where the two have no range in common.
func Frontier(s *analysis.SeriesComparison) string {
	if s.Change == nil {
		return ""
	}
	return fmt.Sprintf("From %s to %s tok/s per user, the frontier is an estimated %s: %s, %s and %s in its slow, middle and fast third.",
		number.Format(s.Range[0]), number.Format(s.Range[1]), number.Change(*s.Change),
		number.Change(s.Thirds[0]), number.Change(s.Thirds[1]), number.Change(s.Thirds[2]))
}

// Range says how the ends of the frontier moved.
func Range(s *analysis.SeriesComparison) string {
	if s.Base == nil || s.Head == nil {
		return ""
	}
	moved := func(before, after float64, unit string) string {
		return fmt.Sprintf("%s → %s %s (%s)", number.Format(before), number.Format(after), unit, number.Change(after/before-1))
	}
	return "Top interactivity " + moved(s.Base.TopInteractivity, s.Head.TopInteractivity, "tok/s per user") +
		"; peak throughput " + moved(s.Base.PeakThroughput, s.Head.PeakThroughput, "tok/s per GPU") + "."
}

// Sweep counts the points by what happened to them.
func Sweep(s *analysis.SeriesComparison) string {
	count, inBase := map[analysis.PointStatus]int{}, map[int64]bool{}
	for _, p := range s.Points {
		count[p.Sweep]++
		if count[p.Frontier]++; p.Base != nil {
			inBase[p.Base.ID] = true
		}
	}
	before, after := len(inBase), len(s.Points)-count[analysis.Dropped]
	if s.BaseRun == nil {
		return fmt.Sprintf("%s, %d on the frontier.", number.Count(after, "point"), count[analysis.Entered])
	}
	return fmt.Sprintf("%d → %s: %d added, %d dropped, %d measured again; %d entered the frontier and %d left it.",
		before, number.Count(after, "point"), count[analysis.Added], count[analysis.Dropped], count[analysis.Kept], count[analysis.Entered], count[analysis.Left])
}

// Load is such as "64", "2 req/s" or "64, KV to dram". Its KV offload is a user's text.
func Load(p analysis.Place) string {
	var words []string
	if p.Concurrency != nil {
		words = append(words, strconv.Itoa(*p.Concurrency))
	}
	if p.RequestRate != nil {
		words = append(words, strconv.FormatFloat(*p.RequestRate, 'g', 4, 64)+" req/s")
	}
	if p.KVOffload != nil {
		words = append(words, "KV to "+*p.KVOffload)
	}
	return strings.Join(words, ", ")
}

// PointNote says what became of a point, what is doubtful about it, and the spread of its repeats. It is empty where there is nothing to say.
func PointNote(p analysis.PointChange) string {
	var words []string
	if p.Sweep != analysis.Kept {
		words = append(words, string(p.Sweep))
	}
	if p.Frontier == analysis.Entered || p.Frontier == analysis.Left {
		words = append(words, string(p.Frontier)+" the frontier")
	}
	describe := func(side string, m *analysis.Measurement) {
		if m != nil && m.Stalled {
			words = append(words, "stalled in the "+side)
		}
		if m != nil && m.LostRequests {
			words = append(words, "lost requests in the "+side)
		}
		if m != nil && m.Spread != nil {
			words = append(words, fmt.Sprintf("%d repeats in the %s from %s to %s", m.Repeats, side, number.Format(m.Spread[0]), number.Format(m.Spread[1])))
		}
	}
	if p.Sweep != analysis.Inherited {
		describe("base", p.Base)
	}
	describe("head", p.Head)
	return strings.Join(words, ", ")
}

// PointValues writes the interactivity and the throughput before and after, such as "80.0 → 88.0".
func PointValues(p analysis.PointChange) (interactivity, throughput string) {
	cell := func(of func(*analysis.Measurement) *float64) string {
		var values []string
		for _, m := range []*analysis.Measurement{p.Base, p.Head} {
			if m != nil && (p.Sweep != analysis.Inherited || values == nil) {
				values = append(values, Optional(of(m), number.Format))
			}
		}
		return strings.Join(values, " → ")
	}
	return cell(func(m *analysis.Measurement) *float64 { return m.Interactivity }), cell(func(m *analysis.Measurement) *float64 { return m.Throughput })
}

// Target writes a target interactivity with no more digits than it has.
func Target(interactivity float64) string { return strconv.FormatFloat(interactivity, 'g', 6, 64) }

// SeriesName is such as "dsr1 8k1k b200 trt fp4". The series of an eval has no workload.
func SeriesName(s model.Series) string { return strings.Join(strings.Fields(s.String()), " ") }

// Reading writes a throughput at a target, and marks an estimate with ≈.
func Reading(r analysis.TargetReading) string {
	if r.Basis == frontier.Interpolated {
		return "≈" + number.Format(*r.Throughput)
	}
	return Optional(r.Throughput, number.Format)
}

// Optional formats a number that may be missing.
func Optional(value *float64, format func(float64) string) string {
	if value == nil {
		return number.Missing
	}
	return format(*value)
}

// Usage writes one side of a difference between recipes. quote formats each value.
func Usage(d recipe.Difference, usage recipe.Usage, quote func(string) string) string {
	const shown = 6
	var words []string
	for _, value := range usage.Values[:min(len(usage.Values), shown)] {
		if value == "" {
			words = append(words, SettingValue(d.Part, &value))
		} else {
			words = append(words, quote(value))
		}
	}
	text := strings.Join(words, ", ")
	switch {
	case len(usage.Values) == 0 && d.Name == "":
		return "not recorded"
	case len(usage.Values) == 0:
		return "not set"
	case len(usage.Values) > shown:
		text += fmt.Sprintf(" and %d more", len(usage.Values)-shown)
	}
	if usage.Partial {
		text += " (some points)"
	}
	return text
}
