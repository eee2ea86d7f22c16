package transport

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
)

// stalledAfter is how long a client must have neither sent nor taken data to lose its slot to one that is waiting.
const stalledAfter = 3 * time.Second

// Limiter limits how much work of one kind goes on at once, so that it can't starve the rest of memory, CPU or
// connections. Other requests wait in order for a while, and are then told to try again.
//
// No one client can keep the others out: an address gets only a share of the slots, and a request that waits takes the
// slot of one whose client has stalled.
type Limiter struct {
	what    string
	slots   chan struct{}
	share   int
	maxWait time.Duration

	mu      sync.Mutex
	shares  map[string]*share
	holders map[*client]bool
}

// share is the slots that one address may take, and the number of its requests that hold or await one.
type share struct {
	slots    chan struct{}
	requests int
}

// NewLimiter returns a limiter with so many slots in all, and for one address. what names the work, in the plural.
func NewLimiter(what string, slots, perAddress int, maxWait time.Duration) *Limiter {
	return &Limiter{
		what: what, slots: make(chan struct{}, slots), share: perAddress, maxWait: maxWait, shares: map[string]*share{}, holders: map[*client]bool{},
	}
}

// Do calls work once there is a slot for it. ctx is that of a request.
func (l *Limiter) Do(ctx context.Context, work func() error) error {
	c, deadline := clientOf(ctx), time.Now().Add(l.maxWait)
	own := l.join(c.address)
	defer l.leave(c.address)
	if err := l.wait(ctx, own, deadline, c.address); err != nil {
		return err
	}
	defer func() { <-own }()
	if err := l.wait(ctx, l.slots, deadline, ""); err != nil {
		return err
	}
	defer func() { <-l.slots }()

	l.mu.Lock()
	l.holders[c] = true
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.holders, c)
	}()
	return work()
}

func (l *Limiter) join(address string) chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shares[address] == nil {
		l.shares[address] = &share{slots: make(chan struct{}, l.share)}
	}
	l.shares[address].requests++
	return l.shares[address].slots
}

func (l *Limiter) leave(address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shares[address].requests--; l.shares[address].requests == 0 {
		delete(l.shares, address)
	}
}

// wait takes one of some slots. Meanwhile it cuts off a stalled holder: one of an address, or for "" of any.
func (l *Limiter) wait(ctx context.Context, slots chan struct{}, deadline time.Time, address string) error {
	select {
	case slots <- struct{}{}:
		return nil
	default:
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go l.cutOffStalled(ctx, address) // not in the select below, since leaving it would lose the place in the queue
	select {
	case slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Until(deadline)):
		return echo.NewHTTPError(http.StatusTooManyRequests, fmt.Sprintf(
			"the server is busy with other %s, of which it takes %d at once and %d from one address: try again shortly", l.what, cap(l.slots), l.share))
	}
}

// cutOffStalled cuts off one stalled holder a second, until ctx ends.
func (l *Limiter) cutOffStalled(ctx context.Context, address string) {
	for tick := time.Tick(time.Second); ; {
		l.mu.Lock()
		for holder := range l.holders {
			if (address == "" || holder.address == address) && holder.cutOffIfStalled(stalledAfter) {
				break
			}
		}
		l.mu.Unlock()
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}
