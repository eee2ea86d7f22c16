package report

import (
	"context"
	"errors"
	"io"

	"paretoboard/internal/curve"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/store"
)

// ResultListParams are the parameters of [WriteResults].
type ResultListParams struct {
	Filter  model.Filter
	Scope   string `query:"scope" enum:"current,all" default:"current" doc:"Those on the current curves, or all, whatever their status."`
	Run     string `query:"run" doc:"Gives all the results of this run."`
	Axes    curve.Axes
	Pricing model.Pricing
}

// ResultPage picks a part of a list of results. The zero value is the whole list.
type ResultPage struct {
	Limit int `query:"limit" default:"1000" max:"10000"`
	After int `query:"after" doc:"The next of the page before."`
}

var errPageFull = errors.New("the page is full")

// WriteResults streams results, as there may be too many to hold. If the page leaves some out, it returns the id of
// the last one written.
func WriteResults(ctx context.Context, src Source, p ResultListParams, page ResultPage, w io.Writer, format export.Format) (last int64, err error) {
	listing := store.Listing{Filter: p.Filter, All: p.Scope == "all", Run: p.Run, After: int64(page.After)}
	file, err := export.Results(src.ExtraNames(listing)).NewWriter(w, format)
	if err != nil {
		return 0, err
	}
	view, written := src.view(p.Pricing), 0
	view.Axes = p.Axes
	err = src.Results(ctx, listing, func(results []*model.Result, current *curve.Curve) error {
		rows := view.Rows(results, current)
		for i := range rows {
			if written == page.Limit && page.Limit > 0 {
				return errPageFull
			}
			if err := file.Write(&rows[i]); err != nil {
				return err
			}
			written, last = written+1, rows[i].ID
		}
		return nil
	})
	return closePage(file, last, err)
}

// closePage ends a file whose listing stopped with err, and returns last if that was because the page is full.
func closePage(file io.Closer, last int64, err error) (int64, error) {
	switch {
	case errors.Is(err, errPageFull):
		return last, file.Close()
	case err != nil:
		return 0, err
	default:
		return 0, file.Close()
	}
}

// ResultDetails is one result, with what is needed to say where it stands.
type ResultDetails struct {
	Result *model.Result
	// UploadedAs is its series, with the names as they were uploaded.
	UploadedAs model.Series
	// Siblings is all the results that its run has in its series, itself among them.
	Siblings []*model.Result
	// Current is the current curve of its series, or nil.
	Current *curve.Curve
	History PointHistory
}

// GetResult returns the result of an id.
func GetResult(ctx context.Context, src Source, id int64) (d ResultDetails, err error) {
	if d.Result, d.UploadedAs, err = src.Result(ctx, id); err != nil {
		return d, err
	}
	if d.Siblings, err = src.Siblings(ctx, id); err != nil {
		return d, err
	}
	if d.History, err = pointHistory(ctx, src, d.Result); err != nil {
		return d, err
	}
	curves, err := src.Curves(ctx, model.FilterOf(d.Result.Series))
	for _, current := range curves {
		if current.Series == d.Result.Series {
			d.Current = current
		}
	}
	return d, err
}
