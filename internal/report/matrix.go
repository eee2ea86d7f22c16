package report

import (
	"context"
	"slices"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
)

// MatrixParams are the parameters of [GetMatrix].
type MatrixParams struct {
	TargetParams
	Against string    `query:"against" doc:"A GPU. Each cell is set against that GPU's, for its model and workload."`
	Since   time.Time `query:"since" doc:"A day or a timestamp. Each cell is set against itself as it stood then."`
}

// HasBase reports whether the cells are compared with anything.
func (p MatrixParams) HasBase() bool { return p.Against != "" || !p.Since.IsZero() }

// Matrix is the best series of every model and workload on every GPU, at a target.
type Matrix struct {
	MatrixParams
	Cells []*analysis.Cell

	view export.View
}

// GetMatrix reads the current curves that match.
func GetMatrix(ctx context.Context, src Source, p MatrixParams) (Matrix, error) {
	base := p.TargetParams
	if p.Against != "" {
		key := src.Catalog.Key(model.DimHardware, p.Against)
		if !src.Knows(model.DimHardware, key) {
			return Matrix{}, model.Errorf(model.Invalid, "against: %q is no hardware here: check its spelling", p.Against)
		}
		p.Against, base.Filter.Hardware = key, []string{key}
	}
	if !p.Since.IsZero() {
		base.Filter.AsOf = p.Since
	}
	outlines, err := p.outlines(ctx, src)
	matrix := Matrix{p, analysis.Cells(outlines, p.ReadOptions()), src.view(p.Pricing)}
	if err != nil || !p.HasBase() {
		return matrix, err
	}
	outlines, err = base.outlines(ctx, src)
	analysis.SetBases(matrix.Cells, analysis.Cells(outlines, p.ReadOptions()), p.Against)
	return matrix, err
}

// Document has a row for each model, workload and GPU.
func (m Matrix) Document() export.Document {
	type row = *analysis.Cell
	change := func(name string, metric *model.Metric) export.Column[row] {
		return export.NumberColumn(name, func(c row) (float64, bool) {
			ratio, ok := c.Change(metric)
			return ratio.Value - 1, ok
		})
	}
	columns := slices.Concat(
		export.Embed(func(c row) *analysis.Estimate { return &c.Estimate }, pricedEstimateColumns(m.view)),
		export.Table[row]{
			export.IntegerColumn("series", func(c row) int64 { return int64(c.SeriesCount) }).Doc("The series of which this one has the highest throughput."),
			export.IntegerColumn("points_left_out", func(c row) int64 { return int64(c.LeftOut.Total()) }).
				Doc("Those of this series that miss a bound or lack a metric."),
			change("throughput_change", model.TotalThroughput).Doc("The cell's over its base's, minus 1."),
			change("cost_change", model.CostTotal), change("power_efficiency_change", model.TotalPerMW),
		},
	)
	base := export.Child("base", "What against or since sets the cell against.", func(c row) *analysis.Estimate { return c.Base }, pricedEstimateColumns(m.view))
	head := append(targetColumns[Matrix](m.TargetParams, m.view),
		export.TextColumn("against", func(Matrix) string { return m.Against }), export.TimeColumn("since", func(Matrix) time.Time { return m.Since }))
	return export.Object(head, export.Rows("cells", func(Matrix) []row { return m.Cells }, export.Object(columns, base))).Document(m)
}
