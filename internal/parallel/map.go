package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map calls f on each item, on as many cores as there are, and returns the values in the order of the items.
// A panic in f is a panic of the caller's.
func Map[Item, Value any](items []Item, f func(Item) Value) []Value {
	values := make([]Value, len(items))
	var next atomic.Int64
	work := func() {
		for i := next.Add(1); i <= int64(len(items)); i = next.Add(1) {
			values[i-1] = f(items[i-1])
		}
	}
	var others sync.WaitGroup
	var panicked atomic.Value
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		others.Go(func() {
			defer catch(&panicked)
			work()
		})
	}
	defer func() {
		others.Wait()
		rethrow(&panicked)
	}()
	work()
	return values
}
