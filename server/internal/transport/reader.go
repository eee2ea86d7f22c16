package transport

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/maypok86/otter/v2"

	"paretoboard/internal/report"
	"paretoboard/store"
)

// ReadHandler answers a request from a snapshot.
type ReadHandler func(echo.Context, report.Source) error

// Reader gives handlers their snapshots.
type Reader struct {
	// Exports limits the lists of current results and the pages of any, and FullExports the reads of all history.
	Exports, FullExports Limiter

	store    *store.Store
	site     Site
	timeout  time.Duration
	replies  *otter.Cache[cacheKey, cacheEntry]
	revision *revisionReader
	shared   report.Cache
}

// NewReader returns a reader whose cached handlers give up on the database after a timeout.
func NewReader(st *store.Store, site Site, timeout time.Duration) *Reader {
	return &Reader{
		Exports: NewLimiter("exports", 6, 10*time.Second), FullExports: NewLimiter("exports of all history", 2, 2*time.Second),
		store: st, site: site, timeout: timeout, replies: newReplyCache(), revision: &revisionReader{store: st},
	}
}

// Read runs a handler on a snapshot.
func (r *Reader) Read(c echo.Context, handle ReadHandler) error {
	return r.store.Read(c.Request().Context(), func(snapshot *store.Snapshot) error {
		return handle(c, report.Source{Snapshot: snapshot, Synthetic: r.site.Synthetic, URL: r.site.URL(c), Now: r.site.Now(), Cache: &r.shared})
	})
}

// Cached makes a route of a handler whose reply depends only on the snapshot and on what a cacheKey holds.
// The reply is written to memory first, so a slow client holds no database connection.
func (r *Reader) Cached(handle ReadHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		key := cacheKey{r.site.URL(c), c.Request().URL.RequestURI(), Actor(c), r.site.Today()}
		if entry, ok := r.replies.GetIfPresent(key); ok {
			revision, err := r.revision.current(c.Request().Context())
			if err != nil {
				return err
			}
			if revision == entry.revision {
				return entry.Send(c)
			}
		}

		entry, err := r.compute(c, handle)
		if err != nil {
			return err
		}
		if entry.status == http.StatusOK && size(key, entry) <= maxCachedReply {
			r.replies.Set(key, entry)
		}
		return entry.Send(c)
	}
}

// compute records a handler's reply, and gives up on a database that hangs.
func (r *Reader) compute(c echo.Context, handle ReadHandler) (entry cacheEntry, err error) {
	request := c.Request()
	ctx, cancel := context.WithTimeout(request.Context(), r.timeout)
	defer cancel()
	c.SetRequest(request.WithContext(ctx))
	defer c.SetRequest(request)

	err = r.Read(c, func(c echo.Context, src report.Source) (err error) {
		entry.revision = src.Revision
		entry.Reply, err = record(c, func() error { return handle(c, src) })
		return err
	})
	return entry, err
}

// Streamed makes a route of a handler whose reply may be too long to keep in memory.
func (r *Reader) Streamed(limiter Limiter, handle ReadHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := limiter.Acquire(c.Request().Context()); err != nil {
			return err
		}
		defer limiter.Release()
		return r.Read(c, func(c echo.Context, src report.Source) error {
			if isFresh(c, "W/"+strconv.Quote(src.Revision+"-"+r.site.Version)) {
				return c.NoContent(http.StatusNotModified)
			}
			return handle(c, src)
		})
	}
}
