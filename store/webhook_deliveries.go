package store

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
	"paretoboard/internal/webhook"
)

// The queue is a table of our own rather than a job library, which would bring migrations and tables that backups don't
// carry. It is no part of a snapshot. It is used on the primary, outside the revision's lock, so that
// sending neither waits for a write nor ends a cached reply.
const (
	// batchWait is how long a message that batches a run's events waits for more, and maxBatchWait how long in all.
	batchWait, maxBatchWait = 5 * time.Second, 5 * time.Minute
	// lease is how long an attempt keeps other servers from the delivery.
	lease = 2 * webhook.Timeout
	// deliveriesKept is how long the log goes back. It is well above [webhook.MaxRunAge], so that no event is sent twice.
	deliveriesKept = 30 * 24 * time.Hour
)

func (w *writer) enqueue(ctx context.Context, webhookID string, messages []webhook.Message) error {
	var batch pgx.Batch
	for _, message := range messages {
		items, _, err := encodeAll(message.Items)
		if err != nil {
			return err
		}
		var wait time.Duration
		if message.Run != "" {
			wait = batchWait
		}
		batch.Queue(`
			INSERT INTO webhook_deliveries AS d (webhook_id, run, items, next_attempt_at) VALUES ($1::text::integer, $2, $3, clock_timestamp() + $4)
			ON CONFLICT (webhook_id, run) WHERE run <> '' AND attempts = 0 AND state = 'pending'
			DO UPDATE SET items = d.items || excluded.items, next_attempt_at = least(excluded.next_attempt_at, d.created_at + $5)`,
			webhookID, message.Run, items, wait, maxBatchWait)
	}
	if err := w.tx.SendBatch(ctx, &batch).Close(); err != nil {
		return fmt.Errorf("queue the webhook's messages: %w", err)
	}
	return nil
}

// deliveryColumns must be followed by the items, or by the first of them as an array.
const deliveryColumns = `message_id::text, webhook_id::text, created_at, state, attempts, status, error, next_attempt_at, run, cardinality(items)`

func scanDelivery(row pgx.CollectableRow) (d webhook.Delivery, err error) {
	var items []string
	if err := row.Scan(&d.ID, &d.Webhook, &d.CreatedAt, &d.State, &d.Attempts, &d.Status, &d.Error, &d.NextAttemptAt, &d.Run, &d.Events, &items); err != nil {
		return d, err
	}
	d.Items = make([]webhook.Item, len(items))
	for i, item := range items {
		if err := json.Unmarshal([]byte(item), &d.Items[i]); err != nil {
			return d, err
		}
	}
	if d.CreatedAt = d.CreatedAt.UTC(); d.NextAttemptAt != nil {
		d.NextAttemptAt = new(d.NextAttemptAt.UTC())
	}
	d.Type, d.Text = d.Items[0].Type, d.Items[0].Text
	return d, nil
}

// Deliveries lists the latest deliveries of a webhook, or of all for 0, newest first.
func (s *Store) Deliveries(ctx context.Context, webhookID int64, limit int) ([]webhook.Delivery, error) {
	return collect(ctx, s.primary, "deliveries", scanDelivery,
		`SELECT `+deliveryColumns+`, items[1:1] FROM webhook_deliveries WHERE $1 IN (0, webhook_id) ORDER BY id DESC LIMIT $2`, webhookID, limit)
}

// DueWebhooks lists the webhooks that have a delivery to attempt.
func (s *Store) DueWebhooks(ctx context.Context) ([]webhook.Webhook, error) {
	return queryWebhooks(ctx, s.primary, `WHERE id IN (SELECT webhook_id FROM webhook_deliveries WHERE state = 'pending' AND next_attempt_at <= now())`)
}

// BeginAttempt takes the oldest due delivery of a webhook, if there is one. No other server gets it until the attempt
// has ended, or has had all the time that it can take.
func (s *Store) BeginAttempt(ctx context.Context, hook webhook.Webhook) (d webhook.Delivery, found bool, err error) {
	due, err := collect(ctx, s.primary, "the next delivery", scanDelivery, `
		UPDATE webhook_deliveries SET attempts = attempts + 1, next_attempt_at = now() + $2
		WHERE id = (
			SELECT id FROM webhook_deliveries WHERE webhook_id = $1::text::integer AND state = 'pending' AND next_attempt_at <= now()
			ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING `+deliveryColumns+`, items`, hook.ID, lease)
	if err != nil || len(due) == 0 {
		return d, false, err
	}
	return due[0], true, nil
}

// BeginTest logs a test message, with its attempt begun.
func (s *Store) BeginTest(ctx context.Context, hook webhook.Webhook) (webhook.Delivery, error) {
	items, _, err := encodeAll(webhook.TestMessage().Items)
	if err != nil {
		return webhook.Delivery{}, err
	}
	begun, err := collect(ctx, s.primary, "the test's delivery", scanDelivery, `
		INSERT INTO webhook_deliveries (webhook_id, run, items, attempts, next_attempt_at) VALUES ($1::text::integer, '', $2, 1, now() + $3)
		RETURNING `+deliveryColumns+`, items`, hook.ID, items, lease)
	if err != nil {
		return webhook.Delivery{}, err
	}
	return begun[0], nil
}

// EndAttempt stores what came of an attempt, and returns the delivery. If a later attempt has begun, or the webhook is
// gone, it changes nothing.
func (s *Store) EndAttempt(ctx context.Context, d webhook.Delivery, outcome webhook.Outcome) (webhook.Delivery, error) {
	ended, err := collect(ctx, s.primary, "the attempted delivery", scanDelivery, `
		UPDATE webhook_deliveries SET state = $4, status = $5, error = $6, next_attempt_at = CASE WHEN $4 = 'pending' THEN now() + $7 END
		WHERE webhook_id = $1::text::integer AND state = 'pending' AND message_id = $2::text::uuid AND attempts = $3
		RETURNING `+deliveryColumns+`, items[1:1]`,
		d.Webhook, d.ID, d.Attempts, outcome.State, model.OrNil(outcome.Status), outcome.Error, outcome.Wait)
	if err != nil || len(ended) == 0 {
		return d, err
	}
	return ended[0], nil
}

// PruneDeliveries drops the old part of the log.
func (s *Store) PruneDeliveries(ctx context.Context) error {
	_, err := s.primary.Exec(ctx, `
		WITH events AS (DELETE FROM webhook_events WHERE created_at < now() - $1::interval)
		DELETE FROM webhook_deliveries WHERE created_at < now() - $1::interval AND state <> 'pending'`, deliveriesKept)
	if err != nil {
		return fmt.Errorf("prune the log of deliveries: %w", err)
	}
	return nil
}
