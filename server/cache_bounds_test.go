package server

import (
	"net/http"
	"strconv"
	"testing"
)

func TestTheCacheIsBounded(t *testing.T) {
	cache := newReplyCache()
	entry := cacheEntry{reply: newReply(http.StatusOK, nil, make([]byte, 1<<20))}
	for i := range 100 {
		key := cacheKey{uri: strconv.Itoa(i / 2)}
		cache.put(key, entry)
		if _, ok := cache.get(key); !ok {
			t.Fatalf("reply %d was not kept", i)
		}
	}
	if kept := len(cache.entries); kept<<20 > maxCacheSize || kept < 8 {
		t.Errorf("%d replies of 1 MiB are kept", kept)
	}
}
