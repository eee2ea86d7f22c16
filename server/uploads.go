package server

import (
	"math"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
)

func (s *Server) getUploads(c echo.Context, snapshot *store.Snapshot) error {
	q := newQuery(c)
	limit, after := q.count("limit", 100, 1000), q.count("after", 0, math.MaxInt32)
	if err := q.err(); err != nil {
		return err
	}
	uploads, err := snapshot.Uploads(c.Request().Context(), after, limit+1)
	if err != nil {
		return err
	}
	var next *string
	if len(uploads) > limit {
		uploads, next = uploads[:limit], &uploads[limit-1].ID
	}
	return sendJSON(c, struct {
		Uploads []model.UploadRecord `json:"uploads"`
		Next    *string              `json:"next"`
	}{uploads, next})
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
