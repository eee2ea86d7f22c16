package server

import (
	"context"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/store"
)

// The cache's bounds, in bytes.
const (
	maxCacheSize   = 16 << 20
	maxCachedReply = 2 << 20
)

// readHandler answers a request from a snapshot.
type readHandler func(echo.Context, *store.Snapshot) error

// cached makes a route of a handler whose reply depends only on the snapshot and on what a cacheKey holds.
// The reply is written to memory first, so a slow client holds no database connection.
func (s *Server) cached(handle readHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx := c.Request().Context()
		key := cacheKey{s.address(c), c.Request().URL.RequestURI(), tokenOf(c), model.DayOf(s.config.Now())}
		if entry, ok := s.replies.get(key); ok {
			revision, err := s.revision.current(ctx)
			if err != nil {
				return err
			}
			if revision == entry.revision {
				return entry.send(c)
			}
		}

		entry, err := s.compute(c, handle)
		if err != nil {
			return err
		}
		if entry.status == http.StatusOK {
			s.replies.put(key, entry)
		}
		return entry.send(c)
	}
}

// compute runs a handler on a snapshot, and gives up on a database that hangs.
func (s *Server) compute(c echo.Context, handle readHandler) (entry cacheEntry, err error) {
	request := c.Request()
	ctx, cancel := context.WithTimeout(request.Context(), s.config.StallTimeout)
	defer cancel()
	c.SetRequest(request.WithContext(ctx))
	defer c.SetRequest(request)

	err = s.store.Read(ctx, func(snapshot *store.Snapshot) (err error) {
		entry.revision = snapshot.Revision
		entry.reply, err = record(c, func() error { return handle(c, snapshot) })
		return err
	})
	return entry, err
}

type cacheKey struct {
	address, uri string
	token        model.Token
	today        model.Day
}

type cacheEntry struct {
	*reply
	revision string
}

// size estimates the memory of an entry, counting a quarter more for its compressed body.
func (e cacheEntry) size(key cacheKey) int {
	const overhead = 1 << 10
	return cap(e.body) + len(e.body)/4 + len(key.address) + len(key.uri) + overhead
}

// replyCache keeps replies, and makes room by dropping them at random. Any write outdates them all, so few grow old
// enough for a cleverer choice to pay.
type replyCache struct {
	mu      sync.RWMutex
	entries map[cacheKey]cacheEntry
	size    int
}

func newReplyCache() *replyCache { return &replyCache{entries: map[cacheKey]cacheEntry{}} }

func (r *replyCache) get(key cacheKey) (cacheEntry, bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	entry, ok := r.entries[key]
	return entry, ok
}

func (r *replyCache) put(key cacheKey, entry cacheEntry) {
	size := entry.size(key)
	if size > maxCachedReply {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove(key)
	for victim := range r.entries {
		if r.size+size <= maxCacheSize {
			break
		}
		r.remove(victim)
	}
	r.entries[key] = entry
	r.size += size
}

func (r *replyCache) remove(key cacheKey) {
	if entry, ok := r.entries[key]; ok {
		delete(r.entries, key)
		r.size -= entry.size(key)
	}
}
