package export

import "paretoboard/internal/model"

// SeriesColumns are the fields of a series, for any row that has one.
func SeriesColumns[Row any](series func(Row) *model.Series) Table[Row] {
	var table Table[Row]
	for _, field := range model.SeriesFields {
		name := string(field.Name)
		if field.Flag != nil {
			table = append(table, BoolColumn(name, func(r Row) bool { return *field.Flag(series(r)) }))
			continue
		}
		// Unlike in a TextColumn, an empty value isn't null: no variant is a variant like any other.
		cell := func(r Row) Cell { return Cell{Valid: true, Text: *field.Text(series(r))} }
		table = append(table, Column[Row]{Field: Field{name, Text}, Cell: cell}.NotNull())
	}
	return table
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
		table = append(table, OptionalBoolColumn(field.Name, func(r Row) (value, known bool) {
			return *field.Flag(layout(r)), field.Pool(layout(r)).EP > 0 // EP has a value wherever any parallelism is known
		}))
	}
	return table
}
