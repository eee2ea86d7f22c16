package model

import "strconv"

// Dimension is a field of a [Series], under the name that parameters, columns and flags use.
type Dimension string

// The dimensions of a series.
const (
	DimModel     Dimension = "model"
	DimWorkload  Dimension = "workload"
	DimHardware  Dimension = "hardware"
	DimFramework Dimension = "framework"
	DimPrecision Dimension = "precision"
	DimSpec      Dimension = "spec"
	DimDisagg    Dimension = "disagg"
	DimVariant   Dimension = "variant"
)

// SeriesField describes one dimension of a series.
type SeriesField struct {
	Name Dimension
	// Label is the name for people, and Help says what the values mean.
	Label, Help string
	// InCatalog is true where the catalog holds display names and aliases of the values.
	InCatalog bool
	// Exactly one of Text and Flag is set. It points to the field in a series.
	Text func(*Series) *string
	Flag func(*Series) *bool
	// Wanted points to the values that a filter lets through.
	Wanted func(*Filter) *[]string
}

// SeriesFields lists the dimensions in the order in which series sort. Filters, facets, columns, upload parameters and
// flags are all made from this table, and from [LayoutFields] for a layout.
var SeriesFields = []SeriesField{
	{
		Name: DimModel, Label: "Model", Help: "The model, by its key, an alias or a checkpoint, such as dsr1.", InCatalog: true,
		Text: func(s *Series) *string { return &s.Model }, Wanted: func(f *Filter) *[]string { return &f.Models },
	},
	{
		Name: DimWorkload, Label: "Workload", Help: "Input and output lengths, such as 8k1k or 512x128; agentic; or a dataset's name.", InCatalog: true,
		Text: func(s *Series) *string { return &s.Workload }, Wanted: func(f *Filter) *[]string { return &f.Workloads },
	},
	{
		Name: DimHardware, Label: "Hardware", Help: "The GPU, such as b200.", InCatalog: true,
		Text: func(s *Series) *string { return &s.Hardware }, Wanted: func(f *Filter) *[]string { return &f.Hardware },
	},
	{
		Name: DimFramework, Label: "Framework", Help: "The serving framework, such as vllm, sglang or trt.", InCatalog: true,
		Text: func(s *Series) *string { return &s.Framework }, Wanted: func(f *Filter) *[]string { return &f.Frameworks },
	},
	{
		Name: DimPrecision, Label: "Precision", Help: "The precision of the weights, such as fp8.", InCatalog: true,
		Text: func(s *Series) *string { return &s.Precision }, Wanted: func(f *Filter) *[]string { return &f.Precisions },
	},
	{
		Name: DimSpec, Label: "Speculation", Help: "The method of speculative decoding, such as mtp, or none.", InCatalog: true,
		Text: func(s *Series) *string { return &s.Spec }, Wanted: func(f *Filter) *[]string { return &f.Specs },
	},
	{
		Name: DimDisagg, Label: "Serving", Help: "Whether prefill and decode run on separate GPUs: true or false.",
		Flag: func(s *Series) *bool { return &s.Disagg }, Wanted: func(f *Filter) *[]string { return &f.Disagg },
	},
	{
		Name: DimVariant, Label: "Variant", Help: "A free label that lets recipes live side by side instead of replacing each other.",
		Text: func(s *Series) *string { return &s.Variant }, Wanted: func(f *Filter) *[]string { return &f.Variants },
	},
}

// CatalogDimensions lists the dimensions that are [SeriesField.InCatalog].
var CatalogDimensions = func() (dimensions []Dimension) {
	for _, field := range SeriesFields {
		if field.InCatalog {
			dimensions = append(dimensions, field.Name)
		}
	}
	return dimensions
}()

// Field returns the dimension's row of [SeriesFields]. It panics for a name that isn't there.
func (d Dimension) Field() *SeriesField {
	for i := range SeriesFields {
		if SeriesFields[i].Name == d {
			return &SeriesFields[i]
		}
	}
	panic("model: " + string(d) + " is not a dimension")
}

// Of returns the dimension's value in a series.
func (d Dimension) Of(s Series) string { return d.Field().Of(&s) }

// Of returns the field's value in a series. That of a flag is "true" or "false".
func (f *SeriesField) Of(s *Series) string {
	if f.Flag != nil {
		return strconv.FormatBool(*f.Flag(s))
	}
	return *f.Text(s)
}
