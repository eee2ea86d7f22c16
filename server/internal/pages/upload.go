package pages

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/reader"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/server/internal/upload"
	"paretoboard/web"
)

// uploadsShown is the length of a page of the list of uploads.
const uploadsShown = 20

// UploadPage takes files, and lists the latest uploads.
func (h *Handlers) UploadPage(c echo.Context, src report.Source) error {
	q := params.FromURL(c)
	list := web.UploadList{Changed: q.Text("changed")}
	if link := q.Text("link"); link != "" {
		list.ChangedLink = localTarget(link)
	}
	p := report.UploadListParams{Limit: uploadsShown, After: q.Count("after", math.MaxInt32)}
	if err := q.Err(); err != nil {
		return err
	}
	page, err := report.GetUploads(c.Request().Context(), src, p)
	if err != nil {
		return err
	}
	list.Uploads, list.Next = page.Uploads, *cmp.Or(page.Next, new(""))
	return render(c, http.StatusOK, web.UploadPage(h.frame(c, src), list))
}

// Upload shows what the files lack or what they would store, and stores them once that has been confirmed.
func (h *Handlers) Upload(c echo.Context) error {
	request := c.Request()
	var review web.UploadReview
	err := h.Uploads.Receive(request, func(body *upload.Body) error {
		form, err := upload.ReadForm(body.Reader, request.Header.Get(echo.HeaderContentType))
		if err != nil {
			return err
		}
		review = web.UploadReview{
			Files: form.Files, Parameters: reader.Parameters, Given: form.Params(), SkipInvalid: form.SkipsInvalid(), Fingerprint: form.Fingerprint(),
			OnlyCandidates: !transport.Actor(c).Scope.Includes(model.ScopePublish),
		}
		confirmed := form.Fields.Get("confirm")
		review.Outdated = confirmed != "" && confirmed != review.Fingerprint
		var reading *reader.Reading
		reading, review.Receipt, err = h.tryUploadForm(request.Context(), transport.Actor(c), form, confirmed != review.Fingerprint)
		if refusal, ok := errors.AsType[*model.FileError](err); reading != nil {
			review.Upload, review.Columns = reading.Upload, reading.Columns
		} else if ok {
			review.Columns = refusal.Columns
		}
		if (err != nil || review.Receipt.DryRun) && form.Fields.Get("resends") == "" && len(form.Files) > 0 {
			review.Carried = form.Carry()
		}
		return err
	})

	status := http.StatusOK
	if err != nil {
		p := transport.ProblemOf(err, request)
		if p.Status >= transport.StatusClientGone || review.Fingerprint == "" {
			return err
		}
		status, review.Refusal, review.Problems, review.Missing = p.Status, p.Detail, p.Problems, p.Missing
	} else if !review.Receipt.DryRun {
		return h.Site.Redirect(c, "/upload", url.Values{"changed": {review.Receipt.Upload}, "link": {review.Receipt.Link}})
	}

	var frame web.Frame
	if err := h.Reader.Read(c, func(c echo.Context, src report.Source) error {
		frame = h.frame(c, src)
		return nil
	}); err != nil {
		return err
	}
	return render(c, status, web.UploadReviewPage(frame, review))
}

func (h *Handlers) tryUploadForm(ctx context.Context, by model.Actor, form *upload.Form, dryRun bool) (*reader.Reading, *model.Receipt, error) {
	if len(form.Files) == 0 {
		return nil, nil, model.Errorf(model.Invalid, "no file is chosen: choose one or more")
	}
	options := reader.Options{Params: form.Params(), Now: h.Site.Now(), SkipInvalid: form.SkipsInvalid(), OnlyFiles: true}
	options.Params.Set("filename", form.Name())
	return h.Uploads.Store(ctx, by, form.Body(), options, dryRun)
}

// UploadTemplate sends an empty table to fill in.
func (h *Handlers) UploadTemplate(c echo.Context) error {
	c.Response().Header().Set(echo.HeaderContentDisposition, `attachment; filename="paretoboard-template.csv"`)
	return c.Blob(http.StatusOK, "text/csv; charset=utf-8", []byte(reader.Template))
}

// Withdraw takes the form that withdraws an upload.
func (h *Handlers) Withdraw(c echo.Context) error {
	id, err := params.FromURL(c).ID("upload", 32)
	if err != nil {
		return err
	}
	if _, err := h.Store.Withdraw(c.Request().Context(), transport.Actor(c), id); err != nil {
		return err
	}
	query := url.Values{"changed": {strconv.FormatInt(id, 10)}}
	if after := params.FromForm(c).Text("after"); after != "" {
		query.Set("after", after)
	}
	return h.Site.Redirect(c, "/upload", query)
}
