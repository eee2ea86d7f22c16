package export

import "paretoboard/internal/model"

// SeriesColumns are the fields of a series, for any row that has one.
func SeriesColumns[Row any](series func(Row) *model.Series) Table[Row] {
	return Table[Row]{
		TextColumn("model", func(r Row) string { return series(r).Model }),
		TextColumn("workload", func(r Row) string { return series(r).Workload }),
		TextColumn("hardware", func(r Row) string { return series(r).Hardware }),
		TextColumn("framework", func(r Row) string { return series(r).Framework }),
		TextColumn("precision", func(r Row) string { return series(r).Precision }),
		TextColumn("spec", func(r Row) string { return series(r).Spec }),
		BoolColumn("disagg", func(r Row) bool { return series(r).Disagg }),
		// No variant is a variant like any other, so it is empty and not null.
		{Field{"variant", Text}, func(r Row) Cell { return Cell{Valid: true, Text: series(r).Variant} }},
	}
}

// LayoutColumns are a layout as people write it, and its fields, for any row that has one.
// The fields of a pool that is unknown are null.
func LayoutColumns[Row any](layout func(Row) *model.Layout) Table[Row] {
	table := Table[Row]{TextColumn("layout", func(r Row) string { return layout(r).String() })}
	for _, field := range model.LayoutFields {
		if field.Count != nil {
			table = append(table, CountColumn(field.Name, func(r Row) int { return *field.Count(layout(r)) }))
			continue
		}
		table = append(table, Column[Row]{Field{field.Name, Boolean}, func(r Row) Cell {
			if l := layout(r); field.Pool(l).EP > 0 { // EP has a value wherever any parallelism is known
				return boolCell(*field.Flag(l))
			}
			return Cell{}
		}})
	}
	return table
}
