package transport

import (
	"net/http"
	"strconv"
	"testing"
)

func TestTheCacheIsBounded(t *testing.T) {
	cache := newReplyCache()
	entry := cacheEntry{Reply: NewReply(http.StatusOK, nil, make([]byte, 1<<20))}
	for i := range 100 {
		cache.Set(cacheKey{uri: strconv.Itoa(i / 2)}, entry)
	}
	cache.CleanUp()
	if kept := cache.EstimatedSize(); kept<<20 > maxCacheSize || kept < 8 {
		t.Errorf("%d replies of 1 MiB are kept", kept)
	}
}
