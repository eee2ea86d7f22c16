package transport

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestEqualRequestsShareTheirWork(t *testing.T) {
	for name, test := range map[string]struct {
		firstLasts time.Duration
		current    bool
		// want is the computation whose reply the later requests get, and so the number of computations.
		want int32
	}{
		"with no write meanwhile":      {time.Hour, true, 1},
		"after a write":                {time.Hour, false, 2},
		"after the first one has left": {time.Second, true, 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			f := flights{running: map[cacheKey]*flight{}}
			var computed atomic.Int32
			request := func(ctx context.Context) (cacheEntry, error) {
				return f.do(ctx, cacheKey{}, func(cacheEntry) bool { return test.current }, func() (cacheEntry, error) {
					entry := cacheEntry{&Reply{}, strconv.Itoa(int(computed.Add(1)))}
					select {
					case <-time.After(time.Minute):
						return entry, nil
					case <-ctx.Done():
						return entry, ctx.Err()
					}
				})
			}
			var all sync.WaitGroup
			first, cancel := context.WithTimeout(t.Context(), test.firstLasts)
			defer cancel()
			all.Go(func() { _, _ = request(first) })
			synctest.Wait()
			for range 15 {
				all.Go(func() {
					if entry, err := request(t.Context()); err != nil || entry.revision != strconv.Itoa(int(test.want)) {
						t.Errorf("%s: a later request got the reply of computation %q and %v", name, entry.revision, err)
					}
				})
			}
			if all.Wait(); computed.Load() != test.want {
				t.Errorf("%s: computed %d times, want %d", name, computed.Load(), test.want)
			}
		})
	}
}
