package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"paretoboard/internal/analysis"
	"paretoboard/internal/catalog"
	"paretoboard/internal/curve"
	"paretoboard/internal/markdown"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
	"paretoboard/internal/present"
	"paretoboard/internal/quality"
	"paretoboard/internal/recipe"
	"paretoboard/internal/tuning"
)

// Recipes is the best way to serve each model on each GPU.
type Recipes struct {
	Synthetic bool          `json:"synthetic"`
	Groups    []RecipeGroup `json:"groups"`

	names *catalog.Catalog
}

// RecipeGroup is the winning recipes of one model, workload and GPU.
type RecipeGroup struct {
	Model    string `json:"model"`
	Workload string `json:"workload"`
	Hardware string `json:"hardware"`
	XMetric  string `json:"x_metric" doc:"The metric of interactivity."`
	Bands    []Band `json:"bands" doc:"Slowest first."`
}

// Band is a range of interactivity, with the recipe that has the most measured throughput in it.
type Band struct {
	model.Series
	From float64 `json:"from" doc:"In tokens/s per user, and 0 for the slowest band."`
	To   float64 `json:"to"`

	Layout        string   `json:"layout"`
	LayoutInWords string   `json:"layout_in_words"`
	GPUs          int      `json:"gpus"`
	Image         *string  `json:"image"`
	Checkpoint    *string  `json:"checkpoint"`
	Variables     []string `json:"variables" doc:"Each as NAME=VALUE."`
	Command       *string  `json:"command" doc:"For a POSIX shell. Null where too little is on record."`
	Notes         []string `json:"notes" doc:"What was added to the command, and what it lacks."`

	LowAccuracy  []string    `json:"low_accuracy" doc:"The tasks on which the series' accuracy is flagged."`
	DeprecatedOn *model.Day  `json:"deprecated_on"`
	Points       []BandPoint `json:"points" doc:"What it measured, slowest first."`

	command recipe.Command
}

// BandPoint is a result of a [Band].
type BandPoint struct {
	ID int64 `json:"id"`
	analysis.Place
	Interactivity float64   `json:"interactivity"`
	Throughput    float64   `json:"total_tok_s_per_gpu"`
	TTFT          *float64  `json:"ttft_median_s"`
	Run           string    `json:"run"`
	Date          time.Time `json:"date"`
}

// GetRecipes cuts the joint frontier of each model, workload and GPU into the bands that one recipe wins.
func GetRecipes(ctx context.Context, src Source, p FilterParams) (Recipes, error) {
	curves, err := src.Curves(ctx, p.Filter)
	if err != nil {
		return Recipes{}, err
	}
	accuracy, err := src.CurrentAccuracy(ctx, p.Filter)
	if err != nil {
		return Recipes{}, err
	}
	groups := map[model.Series][]*curve.Curve{}
	for _, c := range curves {
		key := analysis.GPUOf(c.Series)
		groups[key] = append(groups[key], c)
	}
	recipes, low := Recipes{Synthetic: src.Synthetic, names: src.Catalog}, accuracy.Flagged()
	for _, key := range slices.SortedFunc(maps.Keys(groups), model.Series.Compare) {
		group := RecipeGroup{Model: key.Model, Workload: key.Workload, Hardware: key.Hardware, XMetric: model.DefaultX(key.Workload).Name}
		for _, band := range tuning.Bands(groups[key]) {
			group.Bands = append(group.Bands, describeBand(band, low, src.Deprecations))
		}
		if len(group.Bands) > 0 {
			recipes.Groups = append(recipes.Groups, group)
		}
	}
	return recipes, nil
}

func describeBand(b tuning.Band, low quality.Board, deprecations model.Deprecations) Band {
	r := b.Points[0].Result
	band := Band{
		Series: r.Series, From: b.From, To: b.To, Layout: r.Layout.String(), LayoutInWords: present.LayoutInWords(r.Layout), GPUs: r.Layout.GPUs,
		Image: model.OrNil(r.Recipe.Image), Checkpoint: model.OrNil(r.Recipe.Checkpoint), DeprecatedOn: model.OrNil(deprecations.DateFor(r.Series)),
		command: recipe.CommandOf(r),
	}
	band.Command, band.Notes = model.OrNil(band.command.Text), present.CommandNotes(band.command, present.Verbatim)
	for _, variable := range recipe.Env(r.Recipe) {
		band.Variables = append(band.Variables, variable.Name+"="+variable.Value)
	}
	for _, a := range low.Of([]model.Series{r.Series}) {
		band.LowAccuracy = append(band.LowAccuracy, a.Task)
	}
	for _, p := range b.Points {
		ttft, _ := p.Metrics.Get(model.TTFT[model.Median])
		band.Points = append(band.Points, BandPoint{p.ID, analysis.PlaceOf(p.Result, band.Layout), p.X, p.Y, model.OrNil(ttft), p.Run.ID, p.Run.Date})
	}
	return band
}

// Range is such as "40 to 85 tok/s per user".
func (b *Band) Range() string {
	if b.From == 0 {
		return "Up to " + number.Format(b.To) + " tok/s per user"
	}
	return number.Format(b.From) + " to " + number.Format(b.To) + " tok/s per user"
}

// Markdown writes the recipes for a model's serving docs.
func (r Recipes) Markdown() string {
	var text strings.Builder
	if r.Synthetic {
		text.WriteString("**These numbers are synthetic: nothing was measured.**\n\n")
	}
	for _, group := range r.Groups {
		name := func(d model.Dimension, key string) string { return markdown.Name(r.names.Name(d, key)) }
		fmt.Fprintf(&text, "## %s on %s, %s\n\n", name(model.DimModel, group.Model), name(model.DimHardware, group.Hardware), name(model.DimWorkload, group.Workload))
		for _, band := range group.Bands {
			fmt.Fprintf(&text, "### %s\n\n- %s\n", band.Range(), markdown.Name(r.names.Label(band.Series)))
			band.writeMarkdown(&text)
		}
	}
	return cmp.Or(text.String(), "No result matches.\n")
}

func (b *Band) writeMarkdown(text *strings.Builder) {
	fmt.Fprintf(text, "- %s, on %s\n", b.Layout, b.LayoutInWords)
	if b.Image != nil {
		fmt.Fprintf(text, "- Image: %s\n", markdown.Code(*b.Image))
	}
	if b.Checkpoint != nil {
		fmt.Fprintf(text, "- Checkpoint: %s\n", markdown.Code(*b.Checkpoint))
	}
	for _, task := range b.LowAccuracy {
		fmt.Fprintf(text, "- **Accuracy is low or has fallen** on %s.\n", markdown.Name(task))
	}
	if b.DeprecatedOn != nil {
		fmt.Fprintf(text, "- Deprecated on %s.\n", *b.DeprecatedOn)
	}
	if b.Command != nil {
		text.WriteString("\n" + markdown.Block("sh", *b.Command))
	}
	if notes := present.CommandNotes(b.command, markdown.Name); notes != nil {
		text.WriteString("\n" + strings.Join(notes, " ") + "\n")
	}
	text.WriteString("\n| Load | tok/s per user | tok/s per GPU | Median TTFT, s | Run |\n| --- | ---: | ---: | ---: | --- |\n")
	for _, p := range b.Points {
		fmt.Fprintf(text, "| %s | %s | %s | %s | %s, %s |\n", markdown.Name(present.Load(p.Place)), number.Format(p.Interactivity), number.Format(p.Throughput),
			present.Optional(p.TTFT, number.Format), markdown.Cell(p.Run), model.DayOf(p.Date))
	}
	text.WriteString("\n")
}
