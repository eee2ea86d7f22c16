package reader

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
	"paretoboard/internal/recipe"
)

// addResult fills the row's gaps from the parameters, checks it, and if it is valid adds its result to the upload.
func (r *row) addResult() {
	r.isResult = true
	r.applyParameters()
	noWorkload := r.workload()
	result := &model.Result{Series: r.series(), Withdrawn: r.values[fieldWithdrawn].isTrue()}
	result.Layout = r.layout(result.Series.Disagg)
	result.Recipe, result.Fingerprint = r.recipe(), r.reader.intern(r.values[fieldFingerprint].text)
	result.Concurrency, result.RequestRate = r.values[fieldConcurrency].count(), r.values[fieldRequestRate].number
	result.KVOffload = r.reader.intern(strings.ToLower(r.values[fieldKVOffload].text))
	if result.Concurrency == 0 && result.RequestRate == 0 && !r.invalid[fieldConcurrency] && !r.invalid[fieldRequestRate] {
		r.reportMissing(fieldConcurrency, r.loadHint)
	}
	result.Failed = r.failed()
	if !result.Failed && r.problems == 0 && !r.hasThroughput() {
		r.reportNoThroughput()
	}
	result.Extras = r.sortedExtras()
	if !r.valid() {
		return
	}

	r.divideThroughput(result)
	result.Metrics = r.metrics
	result.Complete()
	if result.Run, result.Attempt = r.joinRun(); !r.valid() {
		return
	}
	r.checkPlausible(result)
	if noWorkload {
		r.reader.noWorkload = append(r.reader.noWorkload, result)
	}
	r.reader.extras += len(result.Extras)
	r.reader.upload.Results = append(r.reader.upload.Results, result)
}

func (r *row) reportNoThroughput() {
	advice := "give one, or 0 if the benchmark failed"
	if r.format.throughput == "" {
		advice = cmp.Or(r.hintsFor("tok_s"), "give total_tok_s for the whole server or total_tok_s_per_gpu, or 0 if the benchmark failed")
	}
	r.problem(cmp.Or(r.format.throughput, "throughput"), "is missing, and a result needs one: %s", advice)
}

// ownRunFields describe one run, so a row of another run doesn't take them from the parameters.
var ownRunFields = []field{fieldAttempt, fieldBranch, fieldCommit, fieldRunURL, fieldPR}

// applyParameters fills what the row lacks, and overrides what is only inferred.
func (r *row) applyParameters() {
	if err := r.reader.patternError; err != nil {
		r.problem("", "%v", err)
		for _, f := range r.reader.pattern.fields {
			r.invalid[f] = true
		}
	}
	parameters := r.reader.given
	otherRun := r.values[fieldRun].origin == stated && parameters[fieldRun].present() && r.values[fieldRun].text != parameters[fieldRun].text
	aggregated := r.values[fieldDisagg].origin == stated && !r.values[fieldDisagg].isTrue()
	for i := range parameters {
		f, parameter, own := field(i), &parameters[i], &r.values[i]
		switch {
		case !parameter.present() || r.invalid[f], otherRun && slices.Contains(ownRunFields, f):
		case aggregated && f >= fieldPrefillGPUs:
			r.warn("parameter_overruled", f.String(), "the row isn't disaggregated, so the parameter %s was not used", f)
		case own.origin != stated:
			*own = *parameter
		case !sameMeaning(f, own, parameter):
			r.overruled(f, own.String(), parameter.String())
		}
	}
}

func (r *row) overruled(f field, own, parameter string) {
	r.warn("parameter_overruled", f.String(), "the row states its %s, %s, so the parameter's %s was not used", f, own, parameter)
}

// sameMeaning reports whether a parameter says what a row does, if less exactly or in another spelling.
func sameMeaning(f field, own, parameter *value) bool {
	if own.equal(parameter) {
		return true
	}
	if d := model.Dimension(f.String()); slices.Contains(model.CatalogDimensions, d) {
		return catalog.Seed().Key(d, own.text) == catalog.Seed().Key(d, parameter.text)
	}
	return f == fieldDate && model.DayOf(own.date) == model.DayOf(parameter.date)
}

// series returns the row's series. All of it but the workload is required here.
func (r *row) series() model.Series {
	if checkpoint := r.values[fieldCheckpoint]; checkpoint.present() {
		r.inferModel(record.NewField(checkpoint.name, checkpoint.text))
	}
	for _, f := range requiredFields {
		r.require(f)
	}
	series, previous := &r.reader.series, r.reader.series
	for i, f := range model.SeriesFields {
		if v := &r.values[firstSeriesField+field(i)]; f.Flag != nil {
			*f.Flag(series) = v.isTrue()
		} else {
			*f.Text(series) = r.reader.intern(v.text)
		}
	}
	series.Spec, series.Disagg = cmp.Or(series.Spec, model.NoSpec), r.disaggregated()
	if *series != previous {
		r.reader.allSeries[*series] = true
	}
	return *series
}

// inferModel takes the model from the name or path of its checkpoint.
func (r *row) inferModel(checkpoint record.Field) {
	if r.values[fieldModel].present() || r.invalid[fieldModel] {
		return
	}
	if utf8.RuneCountInString(checkpoint.Raw) > model.MaxNameLength {
		checkpoint.Raw = catalog.Tidy(model.DimModel, checkpoint.String())
	}
	r.infer(fieldModel, checkpoint)
}

// disaggregated reports what the row or a parameter says, or else whether there are pools.
func (r *row) disaggregated() bool {
	disagg := &r.values[fieldDisagg]
	if disagg.origin >= given {
		return disagg.isTrue()
	}
	return disagg.isTrue() || slices.ContainsFunc(r.values[fieldPrefillGPUs:], func(v value) bool { return v.isTrue() })
}

// statedLayout returns what the row and the parameters say of the layout.
func (r *row) statedLayout() model.Layout {
	var layout model.Layout
	for i, f := range model.LayoutFields {
		switch v := &r.values[firstLayoutField+field(i)]; {
		case !v.present():
		case f.Count != nil:
			*f.Count(&layout) = v.count()
		default:
			*f.Flag(&layout) = v.isTrue()
		}
	}
	return layout
}

// layout returns the row's layout, resolved.
func (r *row) layout(disagg bool) model.Layout {
	layout := r.statedLayout()
	if slices.Contains(r.invalid[firstLayoutField:], true) || r.invalid[fieldDisagg] {
		return layout
	}
	r.applyHardwareCount(&layout, disagg)
	resolved, problem := layout.Resolve(disagg)
	switch {
	case problem == nil && resolved.GPUs > math.MaxInt32:
		r.problem(r.nameOf(fieldGPUs), "the layout spans %d GPUs, which can't be: correct it", resolved.GPUs)
	case problem == nil:
	case problem.Field == fieldDisagg.String():
		r.problem(r.nameOf(fieldDisagg), "%s", problem.Message)
	case layout.GPUs > 0:
		r.problem(r.nameOf(fieldGPUs), "%s", problem.Message)
	case layout == model.Layout{}:
		hint := "in place of gpus, tp will do, or prefill_gpus and decode_gpus"
		if tp, pattern := r.tpInName(); tp > 0 {
			hint += ", or the pattern " + pattern + " to take it from each file's path"
		}
		r.reportMissing(fieldGPUs, cmp.Or(r.hintsFor("gpus"), hint))
	default:
		r.reportMissing(fieldGPUs, problem.Message)
	}
	return resolved
}

// cleanRecipe is the outcome of cleaning a recipe.
type cleanRecipe struct {
	model.Recipe
	err *recipe.Error
}

func (r *row) recipe() model.Recipe {
	v := &r.values
	raw := model.Recipe{Image: v[fieldImage].text, Checkpoint: v[fieldCheckpoint].text, Flags: v[fieldFlags].text, Env: v[fieldEnv].text}
	if len(r.sweptFlags) > 0 {
		raw.Flags += "\n" + recipe.Join(r.sweptFlags)
	}
	clean := r.reader.cleanRecipe(raw)
	if clean.err != nil {
		f, _ := parameterField(clean.err.Field)
		r.problem(r.nameOf(f), "%s", clean.err.Message)
	}
	return clean.Recipe
}

func (in *uploadReader) cleanRecipe(raw model.Recipe) cleanRecipe {
	const remembered = 500
	if clean, ok := in.recipes[raw]; ok {
		return clean
	}
	var clean cleanRecipe
	cleaned, err := recipe.Clean(raw)
	if !errors.As(err, &clean.err) {
		clean.Recipe = model.Recipe{
			Image: in.intern(cleaned.Image), Checkpoint: in.intern(cleaned.Checkpoint), Flags: in.intern(cleaned.Flags), Env: in.intern(cleaned.Env),
		}
	}
	if len(in.recipes) == remembered {
		clear(in.recipes)
	}
	clone := strings.Clone
	in.recipes[model.Recipe{Image: clone(raw.Image), Checkpoint: clone(raw.Checkpoint), Flags: clone(raw.Flags), Env: clone(raw.Env)}] = clean
	return clean
}

// addFingerprints hashes the recipes of the results that state no fingerprint. That takes longer than reading them, so
// it waits until the upload is known to be within its limits.
func (in *uploadReader) addFingerprints() {
	hashes := map[model.Recipe]string{}
	for _, result := range in.upload.Results {
		settings := model.Recipe{Flags: result.Recipe.Flags, Env: result.Recipe.Env}
		if result.Fingerprint != "" || settings == (model.Recipe{}) {
			continue
		}
		hash, known := hashes[settings]
		if !known {
			hash = recipe.Fingerprint(settings)
			hashes[settings] = hash
		}
		result.Fingerprint = hash
	}
}

// failed reports whether no request succeeded, or over half were in error.
func (r *row) failed() bool {
	successful, counted := r.metrics.Get(model.RequestsSuccessful)
	errored, _ := r.metrics.Get(model.RequestsFailed)
	nothingCame := r.zeroThroughput && !r.metrics.Has(model.TotalThroughput) && r.server.total == 0
	return r.values[fieldFailed].isTrue() || nothingCame || counted && (successful == 0 || errored > successful)
}

func (r *row) hasThroughput() bool {
	m := &r.metrics
	return r.server.total > 0 || r.server.output > 0 || r.server.input > 0 || m.Has(model.TotalThroughput) || m.Has(model.OutputThroughput) ||
		m.Has(model.InputThroughput) || m.Has(model.DecodeThroughput) || m.Has(model.PrefillThroughput)
}

// divideThroughput makes the throughputs per GPU, over all GPUs.
func (r *row) divideThroughput(result *model.Result) {
	if r.ratesPerPool && result.Series.Disagg {
		r.convertPoolRates(result)
	}
	gpus := float64(result.Layout.GPUs)
	if r.server.total > 0 {
		r.metrics.Set(model.TotalThroughput, r.server.total/gpus)
	}
	if r.server.output > 0 {
		r.metrics.Set(model.OutputThroughput, r.server.output/gpus)
	}
	if r.server.input > 0 {
		r.metrics.Set(model.InputThroughput, r.server.input/gpus)
	}
}

func (r *row) sortedExtras() []model.Extra {
	if len(r.extras) == 0 {
		return nil
	}
	slices.SortStableFunc(r.extras, func(a, b model.Extra) int { return cmp.Compare(a.Name, b.Name) })
	extras := slices.Compact(r.extras)
	for i, extra := range extras {
		if i > 0 && extra.Name == extras[i-1].Name {
			r.problem(extra.Name, "is given twice, as %g and %g: keep one of them", extras[i-1].Value, extra.Value)
		}
	}
	if count := len(extras); count > maxNumericFields {
		r.problem("", "has %d numeric fields of its own, over the limit of 1,000: leave some out", count)
	}
	return slices.Clone(extras)
}

// joinRun returns the row's attempt and its run, to which it adds what the row says of that.
// Call it last, and only for a valid row. It may find the row invalid after all.
func (r *row) joinRun() (run *model.Run, attempt int) {
	in, v := r.reader, &r.values
	own := r.statedRun()
	if own.ID == "" {
		own.ID = model.DayRunID(cmp.Or(own.Date, in.now))
	}
	// A day's grace covers every time zone that is written without saying so.
	if own.Date.After(in.now.Add(24 * time.Hour)) {
		r.warn("future_date", "", "the date %s is in the future, so this run will outrank all others until then: if it is a typo, withdraw the upload",
			model.DayOf(own.Date))
	}

	run, known := in.runs[own.ID]
	if !known {
		run = &model.Run{ID: own.ID}
		in.runs[run.ID], in.upload.Runs = run, append(in.upload.Runs, run)
	}
	r.checkRunField(fieldStatus, string(own.Status), string(run.Status), run)
	r.checkRunField(fieldMode, string(own.Mode), string(run.Mode), run)
	if r.valid() {
		run.Absorb(&own)
	}
	named := v[fieldRunURL].count()
	if v[fieldRunURL].origin > v[fieldAttempt].origin && named > 0 {
		return run, named
	}
	return run, cmp.Or(v[fieldAttempt].count(), named, 1)
}

func (r *row) checkRunField(f field, own, earlier string, run *model.Run) {
	if own != "" && earlier != "" && own != earlier {
		r.problem(r.nameOf(f), "is %s, but an earlier row of run %q says %s: a run has one %s", own, run.ID, earlier, f)
	}
}

// statedRun is what the row and the parameters say of a run.
func (r *row) statedRun() model.Run {
	v := &r.values
	text := func(f field) string { return r.reader.intern(v[f].text) }
	return model.Run{
		ID: text(fieldRun), Date: v[fieldDate].date, Status: model.Status(text(fieldStatus)), Mode: model.Mode(text(fieldMode)),
		Branch: text(fieldBranch), Commit: text(fieldCommit), URL: text(fieldRunURL), PullRequest: text(fieldPR),
		Note: text(fieldNote), Reason: text(fieldReason), RetractedFrom: model.Status(text(fieldRetractedFrom)),
	}
}
