package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/curve"
	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/store"
)

const (
	defaultPageSize = 1000
	maxPageSize     = 10_000
)

// listing is the results that a request asks for, and how it wants them shown.
type listing struct {
	store.Listing
	view export.View
	// limit is the most results to write, or 0 for all of them.
	limit int
}

func (s *Server) listing(q *query, snapshot *store.Snapshot) listing {
	return listing{
		Listing: store.Listing{Filter: q.filter(snapshot.Catalog), All: q.choice("scope", "current", "all") == "all", Run: q.text("run")},
		view:    s.view(q, snapshot),
	}
}

func (s *Server) getResults(c echo.Context) error {
	return s.stream(c, s.gates.exports, func(c echo.Context, snapshot *store.Snapshot) error {
		q := newQuery(c)
		l := s.listing(q, snapshot)
		l.limit, l.After = q.count("limit", defaultPageSize, maxPageSize), int64(q.count("after", 0, math.MaxInt))
		if err := q.err(); err != nil {
			return err
		}
		c.Response().Header().Set(echo.HeaderContentType, export.JSON.ContentType)
		out := &prefixedWriter{Writer: c.Response(), prefix: `{"results":`}
		last, err := l.write(c.Request().Context(), snapshot, out, export.JSON)
		if err != nil {
			return err
		}
		next := "null"
		if last != 0 {
			next = strconv.Quote(strconv.FormatInt(last, 10))
		}
		_, err = fmt.Fprintf(out, ",\"next\":%s}\n", next)
		return err
	})
}

// exportResults streams a whole listing as a file.
func (s *Server) exportResults(format export.Format) echo.HandlerFunc {
	return func(c echo.Context) error {
		gate := s.gates.exports
		if q := newQuery(c); q.choice("scope", "current", "all") == "all" && q.text("run") == "" {
			gate = s.gates.fullExports
		}
		return s.stream(c, gate, func(c echo.Context, snapshot *store.Snapshot) error {
			q := newQuery(c)
			l := s.listing(q, snapshot)
			if err := q.err(); err != nil {
				return err
			}
			s.attach(c, "results", format)
			if c.Request().Method == http.MethodHead {
				return c.NoContent(http.StatusOK)
			}
			_, err := l.write(c.Request().Context(), snapshot, c.Response(), format)
			return err
		})
	}
}

var errPageFull = errors.New("the page is full")

// write writes the listing's results. If its limit leaves some out, it returns the id of the last one written.
func (l listing) write(ctx context.Context, snapshot *store.Snapshot, w io.Writer, format export.Format) (last int64, err error) {
	file, err := export.Results(snapshot.ExtraNames(l.Listing)).NewWriter(w, format)
	if err != nil {
		return 0, err
	}
	written := 0
	err = snapshot.Results(ctx, l.Listing, func(results []*model.Result, current *curve.Curve) error {
		rows := l.view.Rows(results, current)
		for i := range rows {
			if written == l.limit && l.limit > 0 {
				return errPageFull
			}
			if err := file.Write(&rows[i]); err != nil {
				return err
			}
			written, last = written+1, rows[i].ID
		}
		return nil
	})
	switch {
	case errors.Is(err, errPageFull):
		return last, file.Close()
	case err != nil:
		return 0, err
	default:
		return 0, file.Close()
	}
}
