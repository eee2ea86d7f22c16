package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"paretoboard/cmd/paretoboard/internal/client"
)

// exportFormats says of each format whether it is text.
var exportFormats = map[string]bool{"csv": true, "jsonl": true, "xlsx": false, "parquet": false}

// exportCommand has variables of its own, so that those set for uploads can't filter an export unseen.
type exportCommand struct {
	Output    string `env:"PARETOBOARD_EXPORT_OUTPUT" short:"o" default:"-" placeholder:"FILE" help:"Where to write the finished export; - is standard output."`
	Format    string `env:"PARETOBOARD_EXPORT_FORMAT" placeholder:"FORMAT" help:"csv, jsonl, xlsx or parquet. The default is the file's extension, or csv."`
	OmitEmpty bool   `env:"PARETOBOARD_EXPORT_OMIT_EMPTY" help:"Leave out the columns that are empty in every row."`

	Results exportSelection `embed:"" group:"Which results" envprefix:"PARETOBOARD_EXPORT_"`
	Columns exportColumns   `embed:"" group:"Derived columns" envprefix:"PARETOBOARD_EXPORT_"`
	remote
}

type exportSelection struct {
	Scope  string       `env:"SCOPE" placeholder:"current|all" help:"The results on the charts, which is the default, or every one stored."`
	Run    string       `env:"RUN" placeholder:"ID" help:"All the results of one run."`
	AsOf   string       `env:"AS_OF" placeholder:"DATE" help:"The charts as they were at the end of a day, or at a time."`
	Series seriesFilter `embed:""`
}

type exportColumns struct {
	Prices string            `env:"PRICES" placeholder:"BOOK" help:"The price book for costs."`
	Price  map[string]string `env:"PRICE" placeholder:"GPU=USD" help:"A price of your own for a GPU-hour. Repeat it for more."`
	X      string            `env:"X" placeholder:"METRIC" help:"The x axis by which the frontier column is decided."`
	Y      string            `env:"Y" placeholder:"METRIC" help:"The y axis by which the frontier column is decided."`
}

func (e *exportCommand) Run(ctx context.Context, c *console) error {
	extension, err := e.extension(c)
	if err != nil {
		return usageError{err}
	}
	api, err := e.connect(c)
	if err != nil {
		return err
	}
	file, err := newAtomicFile(e.Output, c.out)
	if err != nil {
		return err
	}
	defer file.discard()

	c.status("Exporting…")
	err = api.Download(ctx, client.Request{Path: client.API("results." + extension), Query: e.query()}, file.restart)
	c.status("")
	if err != nil {
		return err
	}
	if extension == "csv" && !file.hasLines(2) || extension == "jsonl" && !file.hasLines(1) {
		c.notef("Warning: no result matches, so the export is empty.")
	}
	size, err := file.commit()
	if err == nil && e.Output != "-" {
		c.notef("Wrote %s (%s).", e.Output, byteSize(size))
	}
	return err
}

// extension names the format to ask for.
func (e *exportCommand) extension(c *console) (string, error) {
	named := strings.ToLower(strings.TrimPrefix(filepath.Ext(e.Output), "."))
	chosen := cmp.Or(strings.ToLower(e.Format), named, "csv")
	isText, known := exportFormats[chosen]
	_, namedIsKnown := exportFormats[named]
	switch {
	case !known:
		return "", fmt.Errorf("there is no export as %q: give --format one of %s", chosen, strings.Join(slices.Sorted(maps.Keys(exportFormats)), ", "))
	case namedIsKnown && named != chosen:
		return "", fmt.Errorf("the format is %s, but the file's name ends in .%s: change one of them", chosen, named)
	case !isText && e.Output == "-" && isTerminal(c.out):
		return "", errors.New(chosen + " is not text: name a file with --output")
	}
	return chosen, nil
}

func (e *exportCommand) query() url.Values {
	pick := e.Results
	query := url.Values{
		"scope": {pick.Scope}, "run": {pick.Run}, "as_of": {pick.AsOf},
		"prices": {e.Columns.Prices}, "x": {e.Columns.X}, "y": {e.Columns.Y},
	}
	if e.OmitEmpty {
		query.Set("omit_empty", "true")
	}
	for hardware, usd := range e.Columns.Price {
		query.Set("price."+hardware, usd)
	}
	return pick.Series.add(query)
}
