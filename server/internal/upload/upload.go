// Package upload takes in the files of an upload, from the API or from the upload page, and stores them.
package upload

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/reader"
	"paretoboard/server/internal/transport"
	"paretoboard/store"
)

// Receiver limits how many uploads are under way, and stores them.
type Receiver struct {
	store   *store.Store
	monitor *transport.Monitor
	// An upload holds receiving while its body arrives, and parsing too while it is read and stored.
	// One that is too large for memory holds large as well.
	receiving, parsing, large *transport.Limiter
}

// NewReceiver returns a receiver.
func NewReceiver(st *store.Store, monitor *transport.Monitor) *Receiver {
	return &Receiver{
		store: st, monitor: monitor,
		receiving: transport.NewLimiter("uploads", 64, 48, 30*time.Second),
		parsing:   transport.NewLimiter("uploads", 2, 2, 60*time.Second),
		large:     transport.NewLimiter("large uploads", 1, 1, 10*time.Second),
	}
}

// Receive takes in the body of an upload, and calls use with it once there is a free slot.
func (r *Receiver) Receive(request *http.Request, use func(*Body) error) error {
	ctx := request.Context()
	return r.receiving.Do(ctx, func() error {
		body, err := readBody(request)
		if err != nil {
			return err
		}
		defer body.close()
		parse := func() error { return r.parsing.Do(ctx, func() error { return use(body) }) }
		if body.file != nil {
			return r.large.Do(ctx, parse)
		}
		return parse()
	})
}

// Store reads a file and stores it. It returns what was read even if that can't be stored.
func (r *Receiver) Store(ctx context.Context, by model.Actor, body io.Reader, options reader.Options, dryRun bool) (*reader.Reading, *model.Receipt, error) {
	reading, err := reader.Read(ctx, body, options)
	if err != nil {
		return nil, nil, err
	}
	receipt, err := r.store.Upload(ctx, by, reading.Upload, dryRun)
	if err != nil {
		return reading, nil, err
	}
	receipt.Skipped, receipt.Problems, receipt.Ignored = reading.Skipped, reading.Problems, reading.Ignored
	receipt.Warnings = slices.Concat(reading.Warnings, receipt.Warnings)
	receipt.Link = linkTo(receipt, reading.Upload, by)
	r.monitor.CountUpload(receipt)
	return reading, receipt, nil
}

// linkTo picks the page that shows an upload: that of its run if it is a candidate, else the chart with most of its results.
// It is empty where no one page does, as for a changelog that has yet to meet its runs.
func linkTo(receipt *model.Receipt, upload *model.Upload, by model.Actor) string {
	switch {
	case len(upload.Runs) == 1 && (upload.Runs[0].Status == model.Candidate || !by.Scope.Includes(model.ScopePublish)):
		return "/runs/" + url.PathEscape(upload.Runs[0].ID)
	case len(receipt.Series) > 0:
		largest := slices.MaxFunc(receipt.Series, func(a, b model.SeriesCount) int { return a.Results - b.Results })
		return "/?" + url.Values{"model": {largest.Model}, "workload": {largest.Workload}}.Encode()
	case receipt.Evals+receipt.JobCounts > 0:
		return "/accuracy"
	case len(receipt.Runs) == 1:
		return "/runs/" + url.PathEscape(receipt.Runs[0])
	default:
		return ""
	}
}
