package server

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/reader"
	"paretoboard/store"
	"paretoboard/web"
)

// uploadsShown is the length of a page of the list of uploads.
const uploadsShown = 20

func (s *Server) getUploadPage(c echo.Context, snapshot *store.Snapshot) (err error) {
	q := newQuery(c)
	list := web.UploadList{Changed: q.text("changed")}
	if link := q.text("link"); link != "" {
		list.ChangedLink = localTarget(link)
	}
	if list.Uploads, list.Next, err = listUploads(c, q, snapshot, uploadsShown); err != nil {
		return err
	}
	return render(c, http.StatusOK, web.UploadPage(s.frame(c, snapshot), list))
}

// postUploadForm shows what the files lack or what they would store, and stores them once that has been confirmed.
func (s *Server) postUploadForm(c echo.Context) error {
	request := c.Request()
	var review web.UploadReview
	err := s.receive(c, func(body *spooled) error {
		form, err := readUploadForm(body.reader, request.Header.Get(echo.HeaderContentType))
		if err != nil {
			return err
		}
		review = web.UploadReview{
			Files: form.files, Parameters: reader.Parameters, Given: form.params(), SkipInvalid: form.skipsInvalid(), Fingerprint: form.fingerprint(),
		}
		confirmed := form.fields.Get("confirm")
		review.Outdated = confirmed != "" && confirmed != review.Fingerprint
		review.Upload, review.Receipt, err = s.tryUploadForm(request.Context(), tokenOf(c), form, confirmed != review.Fingerprint)
		if (err != nil || review.Receipt.DryRun) && form.fields.Get("resends") == "" && len(form.files) > 0 {
			review.Carried = form.carry()
		}
		return err
	})

	status := http.StatusOK
	if err != nil {
		p := problemOf(err, request)
		if p.Status >= statusClientGone || review.Fingerprint == "" {
			return err
		}
		status, review.Refusal, review.Problems, review.Missing = p.Status, p.Detail, p.Problems, p.Missing
	} else if !review.Receipt.DryRun {
		return s.seeOther(c, "/upload", url.Values{"changed": {review.Receipt.Upload}, "link": {review.Receipt.Link}})
	}

	var frame web.Frame
	if err := s.store.Read(request.Context(), func(snapshot *store.Snapshot) error {
		frame = s.frame(c, snapshot)
		return nil
	}); err != nil {
		return err
	}
	return render(c, status, web.UploadReviewPage(frame, review))
}

func (s *Server) tryUploadForm(ctx context.Context, by model.Token, form *uploadForm, dryRun bool) (*model.Upload, *model.Receipt, error) {
	if len(form.files) == 0 {
		return nil, nil, model.Errorf(model.Invalid, "no file is chosen: choose one or more")
	}
	options := reader.Options{Params: form.params(), Now: s.config.Now(), SkipInvalid: form.skipsInvalid(), OnlyFiles: true}
	options.Params.Set("filename", form.name())
	return s.upload(ctx, by, form.body(), options, dryRun)
}

func (s *Server) postWithdrawalForm(c echo.Context) error {
	id, err := pathID(c, "upload", 32)
	if err != nil {
		return err
	}
	if _, err := s.store.Withdraw(c.Request().Context(), tokenOf(c), id); err != nil {
		return err
	}
	query := url.Values{"changed": {strconv.FormatInt(id, 10)}}
	if after := newForm(c).text("after"); after != "" {
		query.Set("after", after)
	}
	return s.seeOther(c, "/upload", query)
}
