package report

import (
	"context"
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/catalog"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

// Models is the models that have published results, with the leader of each workload.
type Models struct {
	TargetParams
	Overviews []*analysis.ModelOverview

	view    export.View
	catalog *catalog.Catalog
}

// GetModels sums up the current curves of each model.
func GetModels(ctx context.Context, src Source, p TargetParams) (Models, error) {
	outlines, err := p.outlines(ctx, src)
	return Models{p, analysis.Overview(outlines, p.ReadOptions(), src.Deprecations), src.view(p.Pricing), src.Catalog}, err
}

// GetArchivedRecipes lists the retired recipes of a model, and fails for a model of which nothing at all is known.
func GetArchivedRecipes(ctx context.Context, src Source, name string) ([]plan.Archived, error) {
	key := src.Catalog.Key(model.DimModel, name)
	archived, err := src.ArchivedRecipes(ctx, key)
	// A successor may be named before it has results, and its link must lead somewhere.
	named := slices.ContainsFunc(src.Deprecations, func(d model.Deprecation) bool { return d.Model == key || d.Successor == key })
	if err == nil && (key == "" || !named && len(archived) == 0 && !src.Knows(model.DimModel, key)) {
		return nil, model.Errorf(model.NotFound, "there is no model %q here: the page of all models lists those that have results", name)
	}
	return archived, err
}

// Document has a row for each model and workload.
func (m Models) Document() export.Document {
	type overview = *analysis.ModelOverview
	columns := slices.Concat(
		export.Table[overview]{
			export.TextColumn("model", func(o overview) string { return o.Model }).NotNull(),
			export.TextColumn("name", func(o overview) string { return m.catalog.Name(model.DimModel, o.Model) }).NotNull(),
			export.IntegerColumn("series", func(o overview) int64 { return int64(o.Series) }),
		},
		export.Embed(func(o overview) *model.Run { return o.LastRun }, lastRunColumns),
		export.Via("", func(o overview) *model.Deprecation { return o.Deprecation }, deprecationColumns),
	)
	leader := export.Child("leader", "The cheapest series, or the one of the highest throughput where none has a price. Null where none reaches the target.",
		func(w *analysis.WorkloadOverview) *analysis.Estimate {
			if !w.Leader.Reaches() {
				return nil
			}
			return &w.Leader
		}, pricedEstimateColumns(m.view))
	workloads := export.Rows("workloads", func(o overview) []*analysis.WorkloadOverview { return o.Workloads }, export.Object(workloadColumns, leader))
	rows := export.Rows("models", func(m Models) []overview { return m.Overviews }, export.Object(columns, workloads))
	return export.Object(targetColumns[Models](m.TargetParams, m.view), rows).Document(m).StartingWith(releasedModelsColumns)
}

var workloadColumns = func() export.Table[*analysis.WorkloadOverview] {
	type row = *analysis.WorkloadOverview
	return slices.Concat(
		export.Table[row]{
			export.TextColumn("workload", func(w row) string { return w.Workload }).NotNull(),
			export.IntegerColumn("series", func(w row) int64 { return int64(w.Series) }),
			export.IntegerColumn("series_reaching", func(w row) int64 { return int64(w.Reaching) }).Doc("The series that reach the target."),
			export.IntegerColumn("series_too_close", func(w row) int64 { return int64(w.TooClose) }).Doc("The others that may well be as cheap as the leader."),
		},
		export.Embed(func(w row) *model.Run { return w.LastRun }, lastRunColumns),
		export.Via("", func(w row) *model.Deprecation { return w.Deprecation }, deprecationColumns),
	)
}()

var lastRunColumns = export.Table[*model.Run]{
	export.TextColumn("last_run", func(r *model.Run) string { return r.ID }).NotNull(),
	export.TimeColumn("last_date", func(r *model.Run) time.Time { return r.Date }).NotNull(),
}

var deprecationColumns = export.Table[*model.Deprecation]{
	export.TextColumn("deprecated_on", func(d *model.Deprecation) string { return string(d.Date) }),
	export.TextColumn("deprecation_reason", func(d *model.Deprecation) string { return d.Reason }),
	export.TextColumn("successor", func(d *model.Deprecation) string { return d.Successor }),
}
