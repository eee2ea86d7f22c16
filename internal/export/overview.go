package export

import (
	"io"
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

// Overview is the overview of models as JSON and as a table, with a row for each model and workload.
type Overview struct {
	Terms
	Catalog *catalog.Catalog
	Models  []*analysis.ModelOverview
}

// JSON is the reply of the API.
func (o Overview) JSON() any {
	type overview = *analysis.ModelOverview
	columns := slices.Concat(
		Table[overview]{
			TextColumn("model", func(m overview) string { return m.Model }),
			TextColumn("name", func(m overview) string { return o.Catalog.Name(model.DimModel, m.Model) }),
			CountColumn("series", func(m overview) int { return m.Series }),
		},
		Via("last_", func(m overview) *model.Run { return m.LastRun }, lastRunColumns),
		Via("", func(m overview) *model.Deprecation { return m.Deprecation }, deprecationColumns),
	)
	leader := o.leaderColumns()
	var models []Object[overview]
	for _, m := range o.Models {
		var workloads []Object[*analysis.WorkloadOverview]
		for _, workload := range m.Workloads {
			var leading any
			if estimate := leaderOf(workload); estimate != nil {
				leading = leader.Object(estimate)
			}
			workloads = append(workloads, workloadColumns.Object(workload).Nesting("leader", leading))
		}
		models = append(models, columns.Object(m).Nesting("workloads", workloads))
	}
	return replyColumns(o.Terms).Object(o.Terms).Nesting("models", models)
}

// Write writes the same numbers flat.
func (o Overview) Write(w io.Writer, format Format) error {
	type row = *analysis.WorkloadOverview
	var rows []row
	for _, m := range o.Models {
		rows = append(rows, m.Workloads...)
	}
	return slices.Concat(
		Table[row]{
			TextColumn("model", func(r row) string { return r.Model }),
			TextColumn("name", func(r row) string { return o.Catalog.Name(model.DimModel, r.Model) }),
		},
		workloadColumns, Via("leader_", leaderOf, o.leaderColumns()), termColumns[row](o.Terms),
	).WriteAll(w, format, rows)
}

// leaderOf returns nil where no series reaches the target.
func leaderOf(workload *analysis.WorkloadOverview) *analysis.Estimate {
	if !workload.Leader.Reaches() {
		return nil
	}
	return &workload.Leader
}

func (o Overview) leaderColumns() Table[*analysis.Estimate] {
	return slices.Concat(Via("", func(e *analysis.Estimate) *model.Series { return &e.Series }, o.pricedSeriesColumns()), estimateColumns)
}

var workloadColumns = slices.Concat(
	Table[*analysis.WorkloadOverview]{
		TextColumn("workload", func(w *analysis.WorkloadOverview) string { return w.Workload }),
		CountColumn("series", func(w *analysis.WorkloadOverview) int { return w.Series }),
		IntegerColumn("series_reaching", func(w *analysis.WorkloadOverview) int64 { return int64(w.Reaching) }),
	},
	Via("last_", func(w *analysis.WorkloadOverview) *model.Run { return w.LastRun }, lastRunColumns),
	Via("", func(w *analysis.WorkloadOverview) *model.Deprecation { return w.Deprecation }, deprecationColumns),
)

var lastRunColumns = Table[*model.Run]{
	TextColumn("run", func(r *model.Run) string { return r.ID }),
	TimeColumn("date", func(r *model.Run) time.Time { return r.Date }),
}

var deprecationColumns = Table[*model.Deprecation]{
	TextColumn("deprecated_on", func(d *model.Deprecation) string { return string(d.Date) }),
	TextColumn("deprecation_reason", func(d *model.Deprecation) string { return d.Reason }),
	TextColumn("successor", func(d *model.Deprecation) string { return d.Successor }),
}
