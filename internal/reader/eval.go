package reader

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// isEval recognises a row of accuracy scores, which has a series' fields and a concurrency just as a result does.
// A row with a throughput is a result, even if it has a task and a score too.
func isEval(r *record.Record) bool {
	if !r.Has("task") || r.Has("tput_per_gpu") || r.Has("metrics.tput_per_gpu") || hasFlatMetric(r) || mentionsThroughput(r) {
		return false
	}
	return r.Has("em_strict") || r.Has("score") || r.HasObject("metrics") || (r.Has("conc") || r.Has("concurrency")) && !mentionsMetric(r)
}

// readEval reads an eval from InferenceX's API or its CI, or from an export.
func readEval(r *row) {
	if ran, known, _ := r.record.Get("infrastructure_success").Bool(); known && !ran && !r.evalField("em_strict", "score").Present() {
		r.warn("not_a_result", "eval", "this eval failed before it had a score, so it was not stored")
		return
	}
	r.readEvalFields()
	r.applyParameters()
	eval := &model.Eval{Task: r.taskName(r.record.Get("task"))}
	questions := r.evalField("n_eff", "questions")
	count, _, err := questions.Count()
	r.check(questions, err)
	eval.Questions = count
	problems := r.problems
	score := cmp.Or(r.score("em_strict", count), r.score("score", count))
	if score == nil && r.problems == problems {
		r.problem("score", "is missing, and so is em_strict: give the share of right answers, from 0 to 1")
	}
	eval.Flexible = cmp.Or(r.score("em_flexible", count), r.score("flexible_score", count))
	if score != nil {
		eval.Score = *score
	}
	r.addEvals(eval)
}

// addEvals gives evals the row's series, layout and run, and if the row is valid adds them to the upload.
// The parameters must have been applied.
func (r *row) addEvals(evals ...*model.Eval) {
	series := r.series().Evaluated()
	layout, date := r.evalLayout(series.Disagg), r.values[fieldDate].date
	if !r.valid() || len(evals) == 0 {
		return
	}
	r.warnOfFuture(date)
	// A run's date and mode decide what is charted, so an eval has no say in them.
	r.set(fieldRun, textValue(model.DayRunID(cmp.Or(date, r.reader.now))), inferred)
	r.values[fieldDate], r.values[fieldMode] = value{}, value{}
	run, attempt := r.joinRun()
	if !r.valid() {
		return
	}
	for _, eval := range evals {
		eval.Series, eval.Layout, eval.Concurrency = series, layout, r.values[fieldConcurrency].count()
		eval.Run, eval.Attempt, eval.Date = run, attempt, date
		if !eval.Score.HasSE() {
			r.warn("no_standard_error", "", "the score has no standard error, so it is never tested against others: give score_se, or questions")
		}
		r.reader.addEval(eval)
	}
	r.reader.accepted += len(evals) - 1 // the row itself counts as one
}

// evalInFile is equal for the equal evals of one file and attempt.
type evalInFile struct {
	model.EvalKey
	file, attempt int
}

func (in *uploadReader) addEval(eval *model.Eval) {
	key := evalInFile{eval.Key(), in.readFiles, eval.Attempt}
	eval.Occurrence = in.equalEvals[key]
	in.equalEvals[key]++
	in.upload.Evals = append(in.upload.Evals, eval)
}

// readEvalFields states the run, the series and the layout.
func (r *row) readEvalFields() {
	multinode := r.record.Get("is_multinode")
	fromCI := r.record.Has("hw")
	for _, f := range r.record.Fields {
		c := cmp.Or(inferenceXColumns[f.Key], r.reader.column(f.Key))
		switch {
		case fromCI && (f.Raw == "unknown" || f.Raw == "UNKNOWN" || f.Key == "conc" && f.Raw == "0"): // what the CI writes for no value
		case f.Key == "dp_attention" && strings.Contains(f.Raw, "="): // the pools' own fields, summed up
		case f.Key == "num_prefill_gpu" || f.Key == "num_decode_gpu": // TP × EP × workers, which is no count of GPUs
		case f.Key == "model" && fromCI:
			r.state(fieldCheckpoint, f)
		case f.Key == "model" || f.Key == "model_prefix":
			r.state(fieldModel, f)
		case c.role == statesField && c.field != fieldWorkload:
			r.state(c.field, f)
		}
	}
	r.stateRunOfURL()
	r.stateTimestamp()
	r.restoreDayRun()
	r.warnOfSynthetic()

	several, known, err := multinode.Bool()
	switch {
	case r.check(multinode, err) && known:
		r.setDisaggFromNodes(several)
	case fromCI:
		r.set(fieldDisagg, switchValue(strings.HasPrefix(strings.ToLower(r.values[fieldFramework].text), "dynamo-")), inferred)
	}
}

// setDisaggFromNodes overrules the disagg flag of InferenceX's evals, which is set for nearly every single server too.
// Such a row has one node, and the same layout in both pools. On several nodes, a flag of false is right if the pools are copies.
func (r *row) setDisaggFromNodes(several bool) {
	v := &r.values
	disagg := v[decodeWorkers].present() && (several && !r.hasCopiedPools() || v[fieldDisagg].isTrue() && !v[prefillTP].equal(&v[decodeTP]))
	v[fieldDisagg] = value{}
	r.set(fieldDisagg, switchValue(disagg), stated)
	switch {
	case disagg:
		r.dropWholeLayout()
	case v[fieldTP].present() && !several:
		clear(v[fieldPrefillGPUs:])
	default:
		r.aggregatePools(false)
	}
}

// stateTimestamp takes the time of a row that has one beside its day.
func (r *row) stateTimestamp() {
	if timestamp := r.record.Get("timestamp"); !timestamp.IsBlank() {
		r.values[fieldDate] = value{}
		r.state(fieldDate, timestamp)
	}
}

func (r *row) taskName(f record.Field) string {
	task, named, err := parseName(f)
	if r.check(f, err) && !named {
		r.problem(f.Name, "is missing: name the set of questions, such as gsm8k")
	}
	return r.reader.intern(strings.ToLower(task.text))
}

// evalLayout returns as much of the layout as is known. Nothing is divided by it, so it needs no GPU count.
func (r *row) evalLayout(disagg bool) model.Layout {
	layout, problem := r.statedLayout().Resolve(disagg)
	if problem != nil && problem.Field == fieldDisagg.String() {
		r.problem(r.nameOf(fieldDisagg), "%s", problem.Message)
	}
	return layout
}

// evalField finds a value at the top of the row, or under its metrics.
func (r *row) evalField(names ...string) record.Field {
	keys := slices.Clone(names)
	for _, name := range names {
		keys = append(keys, "metrics."+name)
	}
	return r.record.Get(keys...)
}

func (r *row) score(name string, questions int) *model.Score {
	return r.scoreOf(r.evalField(name), r.evalField(name+"_se", name+"_stderr"), questions)
}

// scoreOf reads a score and its standard error, which otherwise follows from the number of questions. It may be nil.
func (r *row) scoreOf(value, standardError record.Field, questions int) *model.Score {
	share := func(f record.Field) (float64, bool) {
		number, ok := r.number(f)
		if number > 1 {
			r.problem(f.Name, "%s is over 1: write a share such as 0.957, not a percentage", f.Quoted())
		}
		return number, ok
	}
	score, ok := share(value)
	if !ok {
		return nil
	}
	se, _ := share(standardError)
	if se == 0 && questions > 1 {
		se = math.Sqrt(score * (1 - score) / float64(questions-1))
	}
	return &model.Score{Value: score, SE: se}
}
