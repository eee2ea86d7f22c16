package analysis

import (
	"slices"

	"paretoboard/internal/curve"
	"paretoboard/internal/model"
)

// ModelOverview sums up the current curves of a model.
type ModelOverview struct {
	Model string
	// Deprecation is that of the whole model, or nil.
	Deprecation *model.Deprecation
	Series      int
	LastRun     *model.Run
	Workloads   []*WorkloadOverview
}

// WorkloadOverview sums up the current curves of a model and workload.
type WorkloadOverview struct {
	ModelWorkload
	// Deprecation is one that covers the model under this workload at any precision, or nil.
	Deprecation *model.Deprecation
	// Series counts the curves, and Reaching those that reach the target.
	Series, Reaching int
	// Hardware lists in order the keys of what was measured.
	Hardware []string
	LastRun  *model.Run
	// Leader is the first of the ranking. Where it has a Reason, no series has a cost, and it is only the one with the
	// highest throughput or, failing that, the one nearest the target.
	Leader Estimate
	// TooClose counts the other series that may well be as cheap as the leader.
	TooClose int
}

// Overview sums up outlines, which come in the order of their series, at a target interactivity.
func Overview(outlines []curve.Outline, options ReadOptions, deprecations model.Deprecations) []*ModelOverview {
	var models []*ModelOverview
	for _, ofModel := range consecutive(outlines, func(o curve.Outline) string { return o.Series.Model }) {
		key := ofModel[0].Series.Model
		overview := &ModelOverview{Model: key, Deprecation: deprecations.ForModel(key), Series: len(ofModel), LastRun: lastRunOf(ofModel)}
		for _, members := range consecutive(ofModel, func(o curve.Outline) string { return o.Series.Workload }) {
			workload := workloadOverview(members, options)
			workload.Deprecation = deprecations.For(model.Series{Model: key, Workload: workload.Workload})
			overview.Workloads = append(overview.Workloads, workload)
		}
		models = append(models, overview)
	}
	return models
}

func workloadOverview(members []curve.Outline, options ReadOptions) *WorkloadOverview {
	overview := &WorkloadOverview{ModelWorkload: modelWorkloadOf(members[0].Series), Series: len(members), LastRun: lastRunOf(members)}
	estimates, leader := make([]Estimate, len(members)), 0
	for i, outline := range members {
		estimate := &estimates[i]
		*estimate = options.estimateOf(outline)
		if estimate.Reaches() {
			overview.Reaching++
		}
		if estimate.compare(&estimates[leader]) < 0 {
			leader = i
		}
		overview.Hardware = append(overview.Hardware, outline.Series.Hardware)
	}
	overview.Hardware, overview.Leader = slices.Compact(overview.Hardware), estimates[leader]
	for i := range estimates {
		if i != leader && overview.Leader.tooClose(&estimates[i]) {
			overview.TooClose++
		}
	}
	return overview
}

func lastRunOf(outlines []curve.Outline) *model.Run {
	return slices.MaxFunc(outlines, func(a, b curve.Outline) int { return a.Run.Compare(b.Run) }).Run
}
