package server

import (
	"math"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
)

// listUploads reads where a page starts, which must be the query's last parameter, and lists that page.
func listUploads(c echo.Context, q *query, snapshot *store.Snapshot, length int) (uploads []model.UploadRecord, next string, err error) {
	below := q.count("after", 0, math.MaxInt32)
	if err := q.err(); err != nil {
		return nil, "", err
	}
	uploads, err = snapshot.Uploads(c.Request().Context(), below, length+1)
	uploads, next = cutPage(uploads, length, func(u model.UploadRecord) string { return u.ID })
	return uploads, next, err
}

func (s *Server) getUploads(c echo.Context, snapshot *store.Snapshot) error {
	q := newQuery(c)
	uploads, next, err := listUploads(c, q, snapshot, q.count("limit", defaultListLength, maxListLength))
	if err != nil {
		return err
	}
	return sendJSON(c, struct {
		Uploads []model.UploadRecord `json:"uploads"`
		Next    *string              `json:"next"`
	}{uploads, model.OrNil(next)})
}

func (s *Server) postWithdrawal(c echo.Context) error {
	id, err := pathID(c, "upload", 32)
	if err != nil {
		return err
	}
	if err := newQuery(c).err(); err != nil {
		return err
	}
	withdrawn, err := s.store.Withdraw(c.Request().Context(), tokenOf(c), id)
	if err != nil {
		return err
	}
	return sendJSON(c, struct {
		Upload    string `json:"upload"`
		Withdrawn int    `json:"withdrawn"`
	}{c.Param("id"), withdrawn})
}
