package transport

import (
	"github.com/maypok86/otter/v2"

	"paretoboard/internal/model"
)

// The cache's bounds, in bytes.
const (
	maxCacheSize   = 16 << 20
	maxCachedReply = 2 << 20
)

type cacheKey struct {
	address, uri string
	actor        model.Actor
	today        model.Day
}

type cacheEntry struct {
	*Reply
	revision string
}

// size estimates the memory of an entry, counting a quarter more for its compressed body.
func size(key cacheKey, e cacheEntry) int {
	const overhead = 1 << 10
	return cap(e.body) + len(e.body)/4 + len(key.address) + len(key.uri) + overhead
}

func newReplyCache() *otter.Cache[cacheKey, cacheEntry] {
	return otter.Must(&otter.Options[cacheKey, cacheEntry]{
		MaximumWeight: maxCacheSize, Weigher: func(key cacheKey, e cacheEntry) uint32 { return uint32(size(key, e)) },
	})
}
