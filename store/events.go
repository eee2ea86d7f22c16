package store

import (
	"context"
)

// record notes who made a change and when. action is a noun and a verb, such as "run.retract".
func (w *writer) record(ctx context.Context, action, subject, detail string) error {
	return w.exec(ctx, "record the change",
		`INSERT INTO events (at, token, action, subject, detail) VALUES ($1, $2, $3, $4, $5)`,
		w.now, w.by.Name, action, subject, detail)
}
