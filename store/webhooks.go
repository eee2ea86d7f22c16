package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
	"paretoboard/internal/webhook"
)

func queryWebhooks(ctx context.Context, db querier, clauses string, args ...any) ([]webhook.Webhook, error) {
	return collect(ctx, db, "webhooks", func(row pgx.CollectableRow) (h webhook.Webhook, err error) {
		var filter string
		if err := row.Scan(&h.ID, &h.CreatedAt, &h.Name, &h.Host, &h.URL, &h.Secret, &h.Site, &h.Format, &h.Events, &filter); err != nil {
			return h, err
		}
		h.CreatedAt = h.CreatedAt.UTC()
		h.Filter, err = webhook.ParseFilter(filter)
		return h, err
	}, `SELECT id::text, created_at, name, host, url, secret, site, format, events, filter FROM webhooks `+clauses+` ORDER BY webhooks.id`, args...)
}

// Webhooks lists the webhooks, oldest first.
func (r *Reference) Webhooks() []webhook.Webhook { return column(r.webhooks, r.withMatchingSeries) }

func (r *Reference) withMatchingSeries(hook webhook.Webhook) webhook.Webhook {
	hook.MatchingSeries = len(r.Series(hook.Filter.Resolve(r.Catalog)))
	return hook
}

// Webhook returns one webhook.
func (s *Store) Webhook(ctx context.Context, id int64) (webhook.Webhook, error) {
	return findWebhook(ctx, s.primary, id)
}

func findWebhook(ctx context.Context, db querier, id int64) (webhook.Webhook, error) {
	found, err := queryWebhooks(ctx, db, `WHERE id = $1`, id)
	if err != nil {
		return webhook.Webhook{}, err
	}
	if len(found) == 0 {
		return webhook.Webhook{}, model.Errorf(model.NotFound, "there is no webhook %d: give an id from the list of webhooks", id)
	}
	return found[0], nil
}

// AddWebhook stores a webhook that [webhook.New] made, and returns it with its id.
func (s *Store) AddWebhook(ctx context.Context, by model.Actor, hook webhook.Webhook) (webhook.Webhook, error) {
	err := s.write(ctx, by, func(w *writer) error {
		if len(w.webhooks) >= webhook.MaxWebhooks {
			return model.Errorf(model.Conflict, "there are %d webhooks already, which is the limit: remove one first", webhook.MaxWebhooks)
		}
		hook = w.withMatchingSeries(hook)
		hook.CreatedAt = w.now
		err := w.tx.QueryRow(ctx, `
			INSERT INTO webhooks (created_at, name, host, url, secret, site, format, events, filter)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id::text`,
			w.now, hook.Name, hook.Host, hook.URL, hook.Secret, hook.Site, hook.Format, hook.Events, hook.Filter.String()).Scan(&hook.ID)
		if err != nil {
			return fmt.Errorf("store the webhook: %w", err)
		}
		return w.record(ctx, model.WebhookAdded, hook.ID, hook.Name)
	})
	return hook, err
}

// RemoveWebhook deletes a webhook, with its log and whatever it has yet to be sent.
func (s *Store) RemoveWebhook(ctx context.Context, by model.Actor, id int64) error {
	return s.write(ctx, by, func(w *writer) error {
		hook, err := findWebhook(ctx, w.tx, id)
		if err != nil {
			return err
		}
		if err := w.exec(ctx, "remove the webhook", `DELETE FROM webhooks WHERE id = $1`, id); err != nil {
			return err
		}
		return w.record(ctx, model.WebhookRemoved, strconv.FormatInt(id, 10), hook.Name)
	})
}

// notifies reports whether the events of this write can reach any webhook.
func (w *writer) notifies() bool { return w.notifiesOf != nil && len(w.webhooks) > 0 }

// isRecent reports whether a run is new enough to trigger webhooks.
func (w *writer) isRecent(run *model.Run) bool { return w.now.Sub(run.Date) <= webhook.MaxRunAge }

// notifyPublished notifies webhooks of the published runs among some curves.
func (w *writer) notifyPublished(ctx context.Context, curves []*ingest.Curve) error {
	if !w.notifies() {
		return nil
	}
	var runs []int32
	series := map[int32][]model.Series{}
	for _, c := range curves {
		if c.Charted {
			if series[c.Run] == nil {
				runs = append(runs, c.Run)
			}
			series[c.Run] = append(series[c.Run], w.seriesByID[c.Series].Series)
		}
	}
	return w.notify(ctx, column(runs, func(run int32) webhook.Event { return webhook.Published(&w.runs[run].Run, series[run]) }))
}

// notifyChanges notifies webhooks of changes that have taken a new state, unless they are accepted.
func (w *writer) notifyChanges(ctx context.Context, rows []changeRow) error {
	if !w.notifies() {
		return nil
	}
	changes, err := w.describeChanges(ctx, rows)
	if err != nil {
		return err
	}
	var events []webhook.Event
	for i, change := range changes {
		if change.State != model.Accepted {
			cause := w.runs[cmp.Or(rows[i].RecoveredBy, rows[i].ConfirmedBy, rows[i].Run)]
			events = append(events, webhook.Changed(change, &cause.Run))
		}
	}
	return w.notify(ctx, events)
}

// notify queues messages for the webhooks that want some events, and haven't been sent them. It is part of the
// write, so a write that is rolled back sends nothing, and one that commits is sure to.
func (w *writer) notify(ctx context.Context, events []webhook.Event) error {
	if !w.notifies() {
		return nil
	}
	events = slices.DeleteFunc(events, func(e webhook.Event) bool { return !w.notifiesOf(e.Run) })
	for _, hook := range w.webhooks {
		wanted := hook.Select(events, w.Catalog)
		if len(wanted) == 0 {
			continue
		}
		unsent, err := collect(ctx, w.tx, "the webhook's new events", pgx.RowTo[string], `
			INSERT INTO webhook_events (webhook_id, key) SELECT $1::text::integer, unnest($2::text[]) ON CONFLICT DO NOTHING RETURNING key`,
			hook.ID, column(wanted, webhook.Event.Key))
		if err != nil {
			return err
		}
		slices.Sort(unsent)
		messages, err := webhook.Plan(hook.Format, slices.DeleteFunc(wanted, func(e webhook.Event) bool {
			_, isUnsent := slices.BinarySearch(unsent, e.Key())
			return !isUnsent
		}))
		if err != nil {
			return err
		}
		if err := w.enqueue(ctx, hook.ID, messages); err != nil {
			return err
		}
	}
	return nil
}
