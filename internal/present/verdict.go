package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// The sentences here give each size without a sign, beside the word that says which way it went. So no sign can be at
// odds with its word. Each takes a function that quotes a user's text, such as [Verbatim].

// Verbatim leaves a text as it is.
func Verbatim(text string) string { return text }

// Headline is such as "regressed, narrowed: 12.0% slower at the 8 points measured again".
func Headline(v *analysis.SeriesVerdict) string {
	return strings.Join(Outcomes(v), ", ") + ": " + strings.Join(clauses(v, Verbatim), "; ")
}

// SeriesSummary is the sentence that a reviewer needs of one series.
func SeriesSummary(s *analysis.SeriesComparison, quote func(string) string) string {
	return sentence(append(clauses(&s.SeriesVerdict, quote), jobClauses(s)...))
}

// Summary is the sentence that opens a comparison. Of several series it describes the one that most needs attention.
func Summary(c *analysis.Comparison, name func(model.Series) string, quote func(string) string) string {
	var parts []string
	switch {
	case len(c.Series) == 0 && len(c.FallenAccuracy) == 0:
		return NothingComparedReason(c)
	case len(c.Series) == 1:
		parts = clauses(&c.Series[0].SeriesVerdict, quote)
	case len(c.Series) > 1:
		parts = manySeriesClauses(c, name, quote)
	}
	// A fall in a series that has results has made it one of the worst, so only the others need a clause.
	if at := slices.IndexFunc(c.FallenAccuracy, func(a *analysis.AccuracyChange) bool {
		return !slices.ContainsFunc(c.Series, func(s *analysis.SeriesComparison) bool { return s.Evaluated() == a.Series })
	}); at >= 0 {
		parts = append(parts, "accuracy fell on "+quote(c.FallenAccuracy[at].Task)+" in "+quote(name(c.FallenAccuracy[at].Series)))
	}
	return sentence(append(parts, jobClauses(c.Series...)...))
}

func manySeriesClauses(c *analysis.Comparison, name func(model.Series) string, quote func(string) string) []string {
	first, counts, all := c.Series[0], c.Verdicts, number.Count(len(c.Series), "series")
	alike, did := counts.Of(first.Verdict), string(first.Verdict)
	switch {
	case first.AllFailed:
		return []string{fmt.Sprintf("every job failed in %d of %s, such as %s", counts.AllFailed, all, quote(name(first.Series)))}
	case first.Narrowed && !first.Verdict.Worse():
		alike, did = counts.Narrowed, "narrowed"
	case counts.New == len(c.Series):
		return []string{"all " + all + " are new, so there is no base to compare with"}
	case first.Verdict == frontier.New || first.Verdict == frontier.Unchanged:
		paired := 0
		for _, s := range c.Series {
			paired += s.PairedPoints
		}
		parts := []string{"nothing moved beyond noise in " + number.Count(counts.Unchanged, "series") + ", with " + number.Count(paired, "point") + " measured again"}
		if counts.New > 0 {
			parts = append(parts, number.Count(counts.New, "series")+" had no base")
		}
		return parts
	case first.Verdict == frontier.Mixed:
		did = "got both better and worse"
	case first.Verdict == frontier.Incomparable:
		did = "can't be compared"
	}
	parts, which := clauses(&first.SeriesVerdict, quote), ", "
	if alike > 1 {
		which = ", above all "
	}
	parts[0] = fmt.Sprintf("%d of %s %s%s%s: %s", alike, all, did, which, quote(name(first.Series)), parts[0])
	return parts
}

func sentence(clauses []string) string {
	text := strings.Join(clauses, "; ")
	if strings.HasPrefix(text, "p99") {
		return text + "."
	}
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

func clauses(v *analysis.SeriesVerdict, quote func(string) string) (parts []string) {
	const shownTasks = 3
	for _, fall := range v.AccuracyFalls[:min(len(v.AccuracyFalls), shownTasks)] {
		parts = append(parts, "accuracy on "+quote(fall.Task)+" fell from "+Percent(fall.From)+" to "+Percent(fall.To))
	}
	if rest := len(v.AccuracyFalls) - shownTasks; rest > 0 {
		parts = append(parts, number.Count(rest, "more task")+" fell")
	}
	switch {
	case v.AllFailed:
		return append(parts, "every job failed")
	case v.Verdict == frontier.New || v.PairedPoints == 0 && v.Estimated == nil && v.AddedPoints > 0:
		return append(parts, "there is no base to compare with")
	case v.Estimated != nil:
		parts = append(parts, estimatedClause(v))
	case v.PairedPoints == 0:
		parts = append(parts, "no point was measured again")
	case !v.Performance.Good() && !v.Performance.Bad():
		parts = append(parts, "the same speed at "+pairedPoints(v.PairedPoints))
	}
	for _, shift := range v.Shifts {
		parts = append(parts, Shift(shift))
	}
	if len(v.SweepEffects) > 0 && (v.Estimated == nil || !slices.Equal(v.SweepEffects, v.Estimated.Effects)) {
		parts = append(parts, searchSpace(v)+" "+Effects(v.SweepEffects))
	}
	return parts
}

func pairedPoints(n int) string {
	if n == 1 {
		return "the point measured again"
	}
	return "the " + number.Count(n, "point") + " measured again"
}

func estimatedClause(v *analysis.SeriesVerdict) string {
	few := [...]string{"no point was", "only 1 point was", "only 2 points were"}[min(v.PairedPoints, 2)] + " measured again"
	switch e := v.Estimated; {
	case len(e.Effects) > 0:
		return "the frontier " + Effects(e.Effects) + ", which rests on estimates, as " + few
	case e.Verdict == frontier.Improved:
		return "it beats every point of the base"
	case e.Verdict == frontier.Regressed:
		return "it loses to the base at every point"
	case e.Verdict == frontier.Incomparable:
		return "the frontiers have no range of interactivity in common, and " + few
	default:
		return "the frontier is about the same where both reach, which rests on estimates, as " + few
	}
}

func searchSpace(v *analysis.SeriesVerdict) string {
	if v.AddedPoints == 0 {
		return "with " + number.Count(v.DroppedPoints, "point") + " dropped, the search space"
	}
	return "the new search space"
}

// Shift is a clause such as "4.0% faster at the 8 points measured again", or "p99 TTFT is 20.0 times as long on TP4".
func Shift(s model.Shift) string {
	var where string
	switch s.Scope {
	case judge.OneLayout.String():
		where = "on " + *s.Layout
	case judge.SlowHalf.String():
		where = "at the " + number.Count(s.Points, "point") + " of the heaviest load"
	case judge.FastHalf.String():
		where = "at the " + number.Count(s.Points, "point") + " of the lightest load"
	default:
		if !s.IsLatency() {
			where = "at " + pairedPoints(s.Points)
		}
	}
	return strings.TrimSpace(ShiftSize(s) + " " + where)
}

// ShiftSize is [Shift] without its points.
func ShiftSize(s model.Shift) string {
	either := func(up, down string) string {
		if s.Change > 0 {
			return Percent(s.Change) + " " + up
		}
		return Percent(-s.Change) + " " + down
	}
	switch name := "p99 " + strings.ToUpper(strings.TrimSuffix(s.Measure, "_p99")); {
	case s.IsLatency() && s.Change >= 1:
		return name + " is " + number.Fixed(1+s.Change, 1) + " times as long"
	case s.IsLatency():
		return name + " is " + either("longer", "shorter")
	case s.Measure == judge.Speed.String():
		return either("faster", "slower")
	default:
		return s.Measure + " is " + either("higher", "lower")
	}
}

// Effects is a predicate such as "loses 37% above 60 tok/s and gains 20% in peak throughput".
func Effects(effects []judge.Effect) string {
	words := make([]string, len(effects))
	for i, e := range effects {
		verb := "loses "
		if e.Change > 0 {
			verb = "gains "
		}
		if i > 0 && e.Change > 0 == (effects[i-1].Change > 0) {
			verb = ""
		}
		words[i] = verb + number.Fixed(100*math.Abs(e.Change), 0) + "% " + Stretch(e)
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// Stretch says where on a frontier an effect is.
func Stretch(e judge.Effect) string {
	low, high := number.Fixed(e.Low, 0), number.Fixed(e.High, 0)
	if e.High-e.Low < 3 {
		low, high = number.Format(e.Low), number.Format(e.High)
	}
	return cmp.Or(map[judge.Stretch]string{
		judge.Peak: "in peak throughput", judge.Top: "in top interactivity", judge.SlowEnd: "below " + high + " tok/s", judge.FastEnd: "above " + low + " tok/s",
	}[e.Stretch], "from "+low+" to "+high+" tok/s")
}

// jobClauses counts the jobs that someone should run again, and says what the medians hide.
func jobClauses(series ...*analysis.SeriesComparison) (parts []string) {
	var missing, failed, stalled, outliers, disagreeing, recipes int
	for _, s := range series {
		if missing, stalled = missing+s.MissingJobs, stalled+len(s.StalledJobs); !s.AllFailed {
			failed += s.Unrecovered()
		}
		outliers += s.Outliers()
		disagreeing, recipes = disagreeing+s.DisagreeingRepeats(), max(recipes, s.RecipesPerPoint())
	}
	if missing > 0 {
		parts = append(parts, number.Count(missing, "planned job")+" never reported")
	}
	if failed > 0 {
		parts = append(parts, number.Count(failed, "job")+" failed")
	}
	if stalled > 0 {
		parts = append(parts, number.Count(stalled, "job")+" stalled")
	}
	if outliers > 0 {
		parts = append(parts, number.Count(outliers, "job")+" lost over a quarter in speed or tripled in p99 latency, too few to count")
	}
	if disagreeing > 0 {
		parts = append(parts, "repeats within the run differ by over 10% at "+number.Count(disagreeing, "point")+", and only their median counts")
	}
	if recipes > 1 {
		parts = append(parts, "the medians mix up to "+number.Count(recipes, "recipe")+" at a point, so see the effects of the run's settings")
	}
	return parts
}

// StalledJobs names the stalled jobs of a series, and says what to do. It is empty where there are none.
func StalledJobs(s *analysis.SeriesComparison, quote func(string) string) string {
	if len(s.StalledJobs) == 0 {
		return ""
	}
	names := make([]string, len(s.StalledJobs))
	for i, job := range s.StalledJobs {
		names[i] = quote(job.Layout + " @" + Load(job.Place))
	}
	advice := "That doesn't count as slower: re-run these jobs, and look for a cause if they stall again."
	if slices.ContainsFunc(s.Shifts, func(shift model.Shift) bool { return shift.Measure == judge.Throughput.String() && shift.Worse() }) {
		advice = "As every job lost throughput, that counts as slower."
	}
	return "Stalled: " + number.FirstOf(names, 8) + ". Throughput there is far below what the interactivity implies, as when a server pauses. " + advice
}

// Limits says which changes counted in a series, and why.
func Limits(l judge.Limits) string {
	why := ""
	if l.Noisy {
		why = ", as this series' own reruns or repeats are noisy"
	}
	return fmt.Sprintf("Speed counts from %s%s, or from %s on one layout or half; p99 TTFT from %s times, and p99 TPOT from %s times.",
		Percent(l.Speed), why, Percent(l.Part), number.Fixed(1+l.TTFT, 1), number.Fixed(1+l.TPOT, 1))
}

// Cell is a short text for a table, with the way that it went.
type Cell struct {
	Text, Note    string
	Better, Worse bool
}

func (c Cell) String() string { return strings.TrimSpace(c.Text + " " + c.Note) }

// SpeedCell gives the shifts in speed that count, or else the median move.
func SpeedCell(v *analysis.SeriesVerdict) Cell {
	return shiftCell(v, v.SpeedChange, number.Change, func(s model.Shift) bool { return !s.IsLatency() })
}

// LatencyCell is [SpeedCell] for the measure TTFT or TPOT.
func LatencyCell(v *analysis.SeriesVerdict, measure judge.Measure) Cell {
	median := v.TTFTChange
	if measure == judge.TPOT {
		median = v.TPOTChange
	}
	return shiftCell(v, median, Factor, func(s model.Shift) bool { return s.Measure == measure.String() })
}

func shiftCell(v *analysis.SeriesVerdict, median *float64, format func(float64) string, wanted func(model.Shift) bool) (cell Cell) {
	var texts, notes []string
	for _, s := range v.Shifts {
		if !wanted(s) {
			continue
		}
		texts, cell.Better, cell.Worse = append(texts, format(s.Change)), cell.Better || !s.Worse(), cell.Worse || s.Worse()
		switch {
		case s.Layout != nil:
			notes = append(notes, "on "+*s.Layout)
		case s.Scope == judge.SlowHalf.String():
			notes = append(notes, "at heavy load")
		case s.Scope == judge.FastHalf.String():
			notes = append(notes, "at light load")
		case s.Measure != judge.Speed.String() && !s.IsLatency():
			notes = append(notes, "in "+s.Measure)
		default:
			notes = append(notes, "overall")
		}
	}
	if cell.Text = cmp.Or(strings.Join(texts, ", "), Optional(median, format)); !slices.Equal(notes, []string{"overall"}) {
		cell.Note = strings.Join(notes, ", ")
	}
	return cell
}

// Factor writes a change in latency as a factor, such as "×1.05" or "×20.0".
func Factor(change float64) string {
	return "×" + number.Fixed(1+change, 2-min(2, int(math.Log10(max(1, 1+change)))))
}

// SweepCell gives the largest effect of the search space, or of the frontier where that decided.
func SweepCell(v *analysis.SeriesVerdict) Cell {
	effects, estimated := v.SweepEffects, v.Estimated
	if estimated != nil && len(estimated.Effects) > 0 {
		effects = estimated.Effects
	}
	switch {
	case len(effects) > 0:
		// A loss comes first, whatever the gains.
		e := slices.MinFunc(effects, func(a, b judge.Effect) int { return cmp.Compare(a.Change, b.Change) })
		return Cell{Text: number.Change(e.Change), Note: Stretch(e), Better: e.Change > 0, Worse: e.Change < 0}
	case estimated != nil && estimated.Verdict.Better():
		return Cell{Text: "better", Note: "at every point", Better: true}
	case estimated != nil && estimated.Verdict.Worse():
		return Cell{Text: "worse", Note: "at every point", Worse: true}
	case v.AllFailed || v.Verdict == frontier.New || v.Verdict == frontier.Incomparable:
		return Cell{Text: number.Missing}
	default:
		return Cell{Text: "same"}
	}
}
