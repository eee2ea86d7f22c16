package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// record logs who made a change and when.
func (w *writer) record(ctx context.Context, action model.Action, subject, detail string) error {
	return w.exec(ctx, "record the change",
		`INSERT INTO events (at, token, actor_type, actor_id, action, subject, detail) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		w.now, w.by.Name, w.by.Type, w.by.ID, action, subject, detail)
}

// EventListing picks a page of events. A zero field lets everything through, but there must be a limit.
type EventListing struct {
	// Noun is the part of the action before its dot, such as "run".
	Noun    string
	Subject string
	// Below starts the page below the event of that id.
	Below int
	Limit int
}

// Events lists events, newest first.
func (s *Snapshot) Events(ctx context.Context, listing EventListing) ([]model.Event, error) {
	return collect(ctx, s.tx, "events", func(row pgx.CollectableRow) (model.Event, error) {
		var e model.Event
		err := row.Scan(&e.ID, &e.Time, &e.Token, &e.ActorType, &e.ActorID, &e.Action, &e.Subject, &e.Detail)
		e.Time = e.Time.UTC()
		return e, err
	}, `
		SELECT id::text, at, token, actor_type, actor_id, action, subject, detail FROM events
		WHERE ($1 = '' OR split_part(action, '.', 1) = $1) AND ($2 = '' OR subject = $2) AND ($3::bigint = 0 OR id < $3)
		ORDER BY events.id DESC LIMIT $4`, listing.Noun, listing.Subject, listing.Below, listing.Limit)
}
