package transport

import (
	"context"
	"sync"
	"time"

	"paretoboard/store"
)

// revisionReader lets the requests that wait at one time share a query for the database's revision. Each gets the answer
// of a query that began after it asked, so it can't miss a write that any server acknowledged before.
type revisionReader struct {
	store *store.Store

	mu      sync.Mutex
	next    *revisionQuery // not yet begun, or nil
	running bool
}

type revisionQuery struct {
	done     chan struct{}
	revision string
	err      error
}

func (r *revisionReader) current(ctx context.Context) (string, error) {
	r.mu.Lock()
	if r.next == nil {
		r.next = &revisionQuery{done: make(chan struct{})}
	}
	query := r.next
	if !r.running {
		r.running = true
		go r.run(context.WithoutCancel(ctx))
	}
	r.mu.Unlock()

	select {
	case <-query.done:
		return query.revision, query.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// run makes queries for as long as requests wait for one.
func (r *revisionReader) run(ctx context.Context) {
	const timeout = 5 * time.Second
	for {
		r.mu.Lock()
		query := r.next
		r.next, r.running = nil, query != nil
		r.mu.Unlock()
		if query == nil {
			return
		}
		queryCtx, cancel := context.WithTimeout(ctx, timeout)
		query.revision, query.err = r.store.Revision(queryCtx)
		cancel()
		close(query.done)
	}
}
