package server

import (
	"context"
	"io"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/reader"
)

func (s *Server) postResults(c echo.Context) error {
	q := newQuery(c)
	options := reader.Options{
		Params: url.Values{}, ContentType: c.Request().Header.Get(echo.HeaderContentType),
		Now: s.config.Now(), SkipInvalid: q.flag("skip_invalid"),
	}
	dryRun := q.flag("dry_run")
	for _, parameter := range reader.Parameters {
		if values := q.raw(parameter.Name); len(values) > 0 {
			options.Params[parameter.Name] = values
		}
	}
	if err := q.err(); err != nil {
		return err
	}

	var receipt *model.Receipt
	err := s.receive(c, func(body *spooled) (err error) {
		_, receipt, err = s.upload(c.Request().Context(), tokenOf(c), body.reader(), options, dryRun)
		return err
	})
	if err != nil {
		return err
	}
	return sendJSON(c, receipt)
}

// receive takes in the body of an upload, and hands it over when its turn comes.
func (s *Server) receive(c echo.Context, use func(*spooled) error) error {
	ctx := c.Request().Context()
	if err := s.gates.receiving.enter(ctx); err != nil {
		return err
	}
	defer s.gates.receiving.leave()
	body, err := spool(c.Request())
	if err != nil {
		return err
	}
	defer body.close()

	if body.file != nil {
		if err := s.gates.largeUploads.enter(ctx); err != nil {
			return err
		}
		defer s.gates.largeUploads.leave()
	}
	if err := s.gates.reading.enter(ctx); err != nil {
		return err
	}
	defer s.gates.reading.leave()
	return use(body)
}

// upload reads a file and stores it.
func (s *Server) upload(ctx context.Context, by model.Token, body io.Reader, options reader.Options, dryRun bool) (*model.Upload, *model.Receipt, error) {
	reading, err := reader.Read(ctx, body, options)
	if err != nil {
		return nil, nil, err
	}
	receipt, err := s.store.Upload(ctx, by, reading.Upload, dryRun)
	if err != nil {
		return nil, nil, err
	}
	receipt.Skipped, receipt.Problems, receipt.Ignored = reading.Skipped, reading.Problems, reading.Ignored
	receipt.Warnings = slices.Concat(reading.Warnings, receipt.Warnings)
	receipt.Link = linkTo(receipt, reading.Upload, by)
	s.meters.countUpload(receipt)
	return reading.Upload, receipt, nil
}

// linkTo picks the page that shows an upload: that of its run if it is a candidate, else the chart with most of its results.
// It is empty where no one page does, as for a changelog that has yet to meet its runs.
func linkTo(receipt *model.Receipt, upload *model.Upload, by model.Token) string {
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
