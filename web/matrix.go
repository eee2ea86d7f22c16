package web

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
)

// Matrix is the page of every model and workload on every GPU.
type Matrix struct {
	TargetPage
	// Metric is one of [analysis.EstimateMetrics].
	Metric *model.Metric
	// Against and Since say what the cells are set against. Both may be zero.
	Against string
	Since   time.Time
	Cells   []*analysis.Cell
}

func (m Matrix) hasBase() bool { return m.Against != "" || !m.Since.IsZero() }

func (m Matrix) title() string {
	title := m.Metric.Label + " at " + m.target(m.Target)
	if m.Against != "" {
		title += ", against " + m.Names(model.DimHardware, m.Against)
	}
	switch {
	case m.Since.IsZero():
		return title
	case m.Against != "":
		return title + " as of " + Date(m.Since)
	default:
		return title + ", against " + Date(m.Since)
	}
}

func (m Matrix) newest() time.Time { return newestCell(m.Cells) }

func newestCell(cells []*analysis.Cell) time.Time {
	return slices.MaxFunc(cells, func(a, b *analysis.Cell) int { return a.Run.Compare(b.Run) }).Run.Date
}

// sortHardware sorts hardware by vendor and then by power, which puts each maker's GPUs about in the order of their age.
func (f Frame) sortHardware(hardware []string) []string {
	slices.SortFunc(hardware, func(a, b string) int {
		first, _ := f.Catalog.Entry(model.DimHardware, a)
		second, _ := f.Catalog.Entry(model.DimHardware, b)
		return cmp.Or(strings.Compare(second.Vendor, first.Vendor), cmp.Compare(first.KW, second.KW), strings.Compare(a, b))
	})
	return slices.Compact(hardware)
}

func (m Matrix) columns() []string {
	var hardware []string
	for _, cell := range m.Cells {
		hardware = append(hardware, cell.Series.Hardware)
	}
	return m.sortHardware(hardware)
}

// matrixRow is the cells of one model and workload, the best by the page's metric first.
type matrixRow struct {
	analysis.ModelWorkload
	cells  []*analysis.Cell
	newest time.Time
}

// models groups the rows by model, in the order of their names.
func (m Matrix) models() (models [][]matrixRow) {
	for _, cells := range analysis.MatrixRows(m.Cells) {
		row := matrixRow{ModelWorkload: analysis.ModelWorkload{Model: cells[0].Series.Model, Workload: cells[0].Series.Workload}}
		row.cells = slices.SortedStableFunc(slices.Values(cells), func(a, b *analysis.Cell) int { return cmp.Compare(m.rankValue(b), m.rankValue(a)) })
		row.newest = newestCell(cells)
		if len(models) == 0 || models[len(models)-1][0].Model != row.Model {
			models = append(models, nil)
		}
		models[len(models)-1] = append(models[len(models)-1], row)
	}
	slices.SortStableFunc(models, func(a, b []matrixRow) int {
		return compareFolded(m.Names(model.DimModel, a[0].Model), m.Names(model.DimModel, b[0].Model))
	})
	return models
}

func (r matrixRow) on(hardware string) *analysis.Cell {
	if i := slices.IndexFunc(r.cells, func(c *analysis.Cell) bool { return c.Series.Hardware == hardware }); i >= 0 {
		return r.cells[i]
	}
	return nil
}

// rankValue is the cell's value turned so that higher is better, or 0 where it has none.
func (m Matrix) rankValue(cell *analysis.Cell) float64 {
	value, ok := cell.Of(m.Metric)
	if ok && m.Metric.Better == model.Lower {
		return 1 / value
	}
	return value
}

// shade is the class of a cell. It deepens towards the best of its row or, with a base, with the size of the change.
func (m Matrix) shade(row matrixRow, cell *analysis.Cell) string {
	// level counts the limits that a factor reaches.
	level := func(factor float64, limits ...float64) string {
		return strconv.Itoa(len(slices.DeleteFunc(limits, func(limit float64) bool { return factor < limit })))
	}
	if !m.hasBase() {
		return "near-" + level(m.rankValue(cell)/m.rankValue(row.cells[0]), 0.25, 0.5, 0.8, 1)
	}
	switch change, ok := cell.Change(m.Metric); {
	case !ok || change.TooClose():
		return "near-0"
	case change.Value > 1 == (m.Metric.Better == model.Higher):
		return "better near-" + level(max(change.Value, 1/change.Value), 1, 1.25, 2, 4)
	default:
		return "worse near-" + level(max(change.Value, 1/change.Value), 1, 1.25, 2, 4)
	}
}

// change writes a cell against its base: as a percentage, or as a factor from twice up.
func (m Matrix) change(cell *analysis.Cell) string {
	change, ok := cell.Change(m.Metric)
	switch {
	case !ok:
		return "no base"
	case change.Value >= 2:
		return present.Ratio(change, &cell.Estimate, cell.Base)
	case !m.Since.IsZero() && cell.Base.Series == cell.Series && cell.Base.Run.ID == cell.Run.ID:
		return "same run"
	case math.Abs(change.Value-1) < 1e-12:
		return "0%"
	case cell.Basis == frontier.Interpolated || cell.Base.Basis == frontier.Interpolated:
		sign := ""
		if change.Value >= 1.005 {
			sign = "+"
		}
		return "≈" + sign + number.Fixed(100*(change.Value-1), 0) + "%"
	default:
		return number.Change(change.Value - 1)
	}
}

// cellLink links a cell to the ranking of its GPU's series or, with a base, to the comparison with that.
func (m Matrix) cellLink(row matrixRow, cell *analysis.Cell) string {
	hardware, frame := cell.Series.Hardware, m.forModelWorkload(row.ModelWorkload).With("interactivity", present.AsTyped(m.Target))
	if cell.Base == nil || m.Since.IsZero() && hardware == m.Against {
		return frame.With("hardware", hardware).To("/ranking")
	}
	return frame.Without("hardware").withGPUs(hardware, cell.Base.Series.Hardware).With("b.as_of", m.Query["since"]...).To("/versus")
}

// describe is the tooltip of a cell.
func (m Matrix) describe(row matrixRow, cell *analysis.Cell) string {
	lines := []string{m.Catalog.Label(cell.Series) + ", the best of " + number.Count(cell.SeriesCount, "series")}
	if interval := present.Interval(&cell.Estimate, m.Metric); interval != "" {
		lines = append(lines, "9 times in 10: "+interval, "Best measured: "+number.Format(cell.Measured.Y)+" tok/s per GPU")
	}
	if cell.Base != nil {
		lines = append(lines, "Against "+m.Catalog.Label(cell.Base.Series)+" of "+Date(cell.Base.Run.Date)+": "+present.Estimate(cell.Base, m.Metric))
	}
	if n := cell.LeftOut.Total(); n > 0 {
		lines = append(lines, number.Count(n, "point")+" left out")
	}
	return strings.Join(append(lines, "Run of "+Date(cell.Run.Date)+" "+caveatsOf(&cell.Estimate, row.newest).String()), "\n")
}

func (m Matrix) notes() []string {
	shading := "The deeper a cell's shade, the nearer it is to the best of its row, which is in bold. Each leads to the ranking of its series."
	if m.hasBase() {
		shading = "Green is better than the base and red is worse. A cell with no shade is too close to call. Each leads to the two side by side."
	}
	return []string{
		"A cell is the GPU's series of the highest throughput at the target. " + shading,
		m.targetNote() + " " + strings.Replace(m.estimateNote(), "In amber", "Underlined in amber", 1),
		m.tokensNote() + " " + PricesNote(m.Frame, m.Pricing),
	}
}
