// Package ahead lets a producer work ahead of its consumer, so that reading a file or the database and working on what
// was read each get a core.
package ahead

import (
	"errors"
	"fmt"
	"runtime/debug"
)

var errStopped = errors.New("the consumer has stopped")

// Run has the effect of produce(consume), but runs produce in a goroutine of its own, at most two items ahead.
// The producer must not touch an item again once it has sent it, and must return the error that send gives it.
//
// An error of the producer is returned after the items before it were consumed. Run returns only once the producer has,
// and a panic in either is a panic of the caller's.
func Run[Item any](produce func(send func(Item) error) error, consume func(Item) error) error {
	items, stop, done := make(chan Item, 1), make(chan struct{}), make(chan struct{})
	var produced error
	var panicked any
	go func() {
		defer close(done)
		defer close(items)
		defer func() {
			if cause := recover(); cause != nil {
				panicked = fmt.Sprintf("%v\n%s", cause, debug.Stack())
			}
		}()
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
		if panicked != nil {
			panic(panicked)
		}
	}()

	for item := range items {
		if err := consume(item); err != nil {
			return err
		}
	}
	return produced
}
