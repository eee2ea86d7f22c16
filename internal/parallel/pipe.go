// Package parallel spreads one request's work over several cores. [Pipe] lets a producer work ahead of its consumer, and
// [Map] shares out independent items.
package parallel

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
)

var errStopped = errors.New("the consumer has stopped")

// Pipe has the effect of produce(consume), but runs produce in a goroutine of its own, at most two items ahead.
// The producer must not touch an item again once it has sent it, and must return the error that send gives it.
//
// An error of the producer is returned after the items before it were consumed. Pipe returns only once the producer has,
// and a panic in either is a panic of the caller's.
func Pipe[Item any](produce func(send func(Item) error) error, consume func(Item) error) error {
	items, stop, done := make(chan Item, 1), make(chan struct{}), make(chan struct{})
	var produced error
	var panicked atomic.Value
	go func() {
		defer close(done)
		defer close(items)
		defer catch(&panicked)
		produced = produce(func(item Item) error {
			select {
			case items <- item:
				return nil
			case <-stop:
				return errStopped
			}
		})
	}()
	defer func() {
		close(stop)
		<-done
		rethrow(&panicked)
	}()

	for item := range items {
		if err := consume(item); err != nil {
			return err
		}
	}
	return produced
}

// catch, when deferred, keeps a goroutine's panic for [rethrow]. Otherwise it would end the server, not just the request.
func catch(panicked *atomic.Value) {
	if cause := recover(); cause != nil {
		panicked.Store(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
	}
}

func rethrow(panicked *atomic.Value) {
	if cause := panicked.Load(); cause != nil {
		panic(cause)
	}
}
