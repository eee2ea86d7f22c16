package transport

import (
	"context"
	"errors"
	"math"
	"net/http"
	"runtime"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/maypok86/otter/v2"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/store"
)

// ReadHandler answers a request from a snapshot.
type ReadHandler func(echo.Context, report.Source) error

// maxOrdinaryRead is the most bytes that a read may take from the database before it has to queue as a large one.
const maxOrdinaryRead = 16 << 20

// Reader gives handlers their snapshots, and each read its share of the server.
type Reader struct {
	// Exports limits the lists of current results and the pages of any, and FullExports the reads of all history.
	Exports, FullExports *Limiter
	// ordinary and large limit the replies that are computed in memory.
	ordinary, large *Limiter

	store    *store.Store
	site     Site
	timeout  time.Duration
	replies  *otter.Cache[cacheKey, cacheEntry]
	flights  flights
	revision *revisionReader
}

// NewReader returns a reader whose cached handlers give up on the database after a timeout.
func NewReader(st *store.Store, site Site, timeout time.Duration) *Reader {
	cores := max(4, runtime.GOMAXPROCS(0))
	return &Reader{
		Exports: NewLimiter("exports", 6, 4, 10*time.Second), FullExports: NewLimiter("exports of all history", 3, 2, 2*time.Second),
		ordinary: NewLimiter("reports", cores, cores*3/4, timeout), large: NewLimiter("large reports", 1, 1, timeout),
		store: st, site: site, timeout: timeout, replies: newReplyCache(), flights: flights{running: map[cacheKey]*flight{}},
		revision: &revisionReader{store: st},
	}
}

// Read runs a handler on a snapshot, whose deprecations are those in force at the request's as_of.
func (r *Reader) Read(c echo.Context, handle ReadHandler) error {
	return r.store.Read(c.Request().Context(), func(snapshot *store.Snapshot) error {
		// The handler reports a malformed one.
		if asOf, err := model.ParseAsOf(c.QueryParam("as_of")); err == nil {
			if err := snapshot.SetDate(c.Request().Context(), asOf); err != nil {
				return err
			}
		}
		return handle(c, report.Source{Snapshot: snapshot, Synthetic: r.site.Synthetic, URL: r.site.URL(c), Now: r.site.Now()})
	})
}

// Cached makes a route of a handler whose reply depends only on the snapshot and on what a cacheKey holds.
// The reply is written to memory first, so a slow client holds no database connection. The handler may be run twice.
func (r *Reader) Cached(handle ReadHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, key := c.Request().Context(), cacheKey{r.site.URL(c), c.Request().URL.RequestURI(), Actor(c), r.site.Today()}
		if entry, ok := r.replies.GetIfPresent(key); ok {
			revision, err := r.revision.current(ctx)
			if err != nil {
				return err
			}
			if revision == entry.revision {
				return entry.Send(c)
			}
		}

		isCurrent := func(entry cacheEntry) bool {
			revision, err := r.revision.current(ctx)
			return err == nil && revision == entry.revision
		}
		entry, err := r.flights.do(ctx, key, isCurrent, func() (cacheEntry, error) {
			entry, err := r.compute(c, r.ordinary, maxOrdinaryRead, handle)
			if errors.Is(err, store.ErrReadLimit) {
				entry, err = r.compute(c, r.large, math.MaxInt, handle)
			}
			if err == nil && entry.status == http.StatusOK && size(key, entry) <= maxCachedReply {
				r.replies.Set(key, entry)
			}
			return entry, err
		})
		if err != nil {
			return err
		}
		return entry.Send(c)
	}
}

// compute records a handler's reply once a limiter has room for it, and gives up on a database that hangs.
func (r *Reader) compute(c echo.Context, limiter *Limiter, maxBytes int, handle ReadHandler) (entry cacheEntry, err error) {
	request := c.Request()
	defer c.SetRequest(request)
	err = limiter.Do(request.Context(), func() error {
		ctx, cancel := context.WithTimeout(request.Context(), r.timeout)
		defer cancel()
		c.SetRequest(request.WithContext(ctx))
		return r.Read(c, func(c echo.Context, src report.Source) (err error) {
			src.Limit(maxBytes)
			entry.revision = src.Revision
			entry.Reply, err = record(c, func() error { return handle(c, src) })
			return err
		})
	})
	return entry, err
}

// Streamed makes a route of a handler whose reply may be too long to keep in memory.
func (r *Reader) Streamed(limiter *Limiter, handle ReadHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		return limiter.Do(c.Request().Context(), func() error {
			return r.Read(c, func(c echo.Context, src report.Source) error {
				if isFresh(c, "W/"+strconv.Quote(src.Revision+"-"+string(r.site.Today())+"-"+r.site.Version)) {
					return c.NoContent(http.StatusNotModified)
				}
				return handle(c, src)
			})
		})
	}
}
