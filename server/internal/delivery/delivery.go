// Package delivery sends the messages that the store has queued for webhooks.
package delivery

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"paretoboard/internal/webhook"
	"paretoboard/store"
)

// The queue is polled, as LISTEN doesn't pass through PgBouncer's transaction mode.
const pollEvery, pruneEvery = time.Second, time.Hour

// Worker sends deliveries. Any number of them can share a database.
type Worker struct {
	Store  *store.Store
	Sender *webhook.Sender
	Logger *slog.Logger

	// busy holds the ids of the webhooks that are being sent to.
	busy sync.Map
}

// Run sends deliveries until ctx ends, and then lets the attempts under way finish. Each webhook has a goroutine of its
// own while it has something due, so a slow receiver delays only itself. None holds a connection while it sends.
func (w *Worker) Run(ctx context.Context) {
	var sending sync.WaitGroup
	defer sending.Wait()
	var pruned time.Time
	failing := false
	for poll := time.Tick(pollEvery); ; {
		hooks, err := w.Store.DueWebhooks(ctx)
		if err == nil && time.Since(pruned) > pruneEvery {
			pruned, err = time.Now(), w.Store.PruneDeliveries(ctx)
		}
		if err != nil && !failing && ctx.Err() == nil { // once for each outage
			w.Logger.WarnContext(ctx, "webhooks are waiting for the database", "error", err)
		}
		failing = err != nil
		for _, hook := range hooks {
			if _, busy := w.busy.LoadOrStore(hook.ID, true); !busy {
				sending.Go(func() {
					defer w.busy.Delete(hook.ID)
					w.drain(ctx, hook)
				})
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-poll:
		}
	}
}

// drain attempts a webhook's due deliveries, oldest first. It stops at a failure, which spares a receiver that is down.
func (w *Worker) drain(ctx context.Context, hook webhook.Webhook) {
	for ctx.Err() == nil {
		d, found, err := w.Store.BeginAttempt(ctx, hook)
		if found {
			d, err = w.attempt(ctx, hook, d)
		}
		if err != nil && ctx.Err() == nil {
			w.Logger.WarnContext(ctx, "a webhook's delivery is waiting for the database", "webhook", hook.ID, "error", err)
		}
		if err != nil || d.State != webhook.Delivered {
			return
		}
	}
}

// Test sends a webhook a test message at once, and returns what came of it.
func (w *Worker) Test(ctx context.Context, id int64) (webhook.Delivery, error) {
	hook, err := w.Store.Webhook(ctx, id)
	if err != nil {
		return webhook.Delivery{}, err
	}
	d, err := w.Store.BeginTest(ctx, hook)
	if err != nil {
		return d, err
	}
	return w.attempt(ctx, hook, d)
}

// attempt sends a delivery and records the outcome, even if ctx ends meanwhile: else it would be sent again.
func (w *Worker) attempt(ctx context.Context, hook webhook.Webhook, d webhook.Delivery) (webhook.Delivery, error) {
	const timeToRecord = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), webhook.Timeout+timeToRecord)
	defer cancel()
	outcome := w.Sender.Send(ctx, hook, d)
	if outcome.State != webhook.Delivered {
		w.Logger.WarnContext(ctx, "a webhook's delivery failed",
			"webhook", hook.ID, "delivery", d.ID, "attempt", d.Attempts, "reason", outcome.Error, "will_retry", outcome.State == webhook.Pending)
	}
	return w.Store.EndAttempt(ctx, d, outcome)
}
