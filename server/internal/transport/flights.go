package transport

import (
	"context"
	"sync"
)

// flights lets equal requests that come together share one computation.
//
// Unlike singleflight, it runs the work in the goroutine of the request that came first and under its context, so the
// work stops when that request does. One of those that waited then takes over.
type flights struct {
	mu      sync.Mutex
	running map[cacheKey]*flight
}

type flight struct {
	done chan struct{}
	// entry has no reply where the work failed.
	entry cacheEntry
}

// do returns what compute gives, for this request or for an equal one. A computation that was already under way may
// have missed a write that this request must see, so its reply counts only if isCurrent says so.
func (f *flights) do(ctx context.Context, key cacheKey, isCurrent func(cacheEntry) bool, compute func() (cacheEntry, error)) (cacheEntry, error) {
	for first := true; ; first = false {
		current, started := f.join(key)
		if started {
			defer f.finish(key, current)
			entry, err := compute()
			if err == nil {
				current.entry = entry
			}
			return entry, err
		}
		select {
		case <-ctx.Done():
			return cacheEntry{}, ctx.Err()
		case <-current.done:
		}
		if current.entry.Reply != nil && (!first || isCurrent(current.entry)) {
			return current.entry, nil
		}
	}
}

func (f *flights) join(key cacheKey) (current *flight, started bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if current = f.running[key]; current != nil {
		return current, false
	}
	f.running[key] = &flight{done: make(chan struct{})}
	return f.running[key], true
}

func (f *flights) finish(key cacheKey, current *flight) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.running, key)
	close(current.done)
}
