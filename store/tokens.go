package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// secretPrefix lets people and secret scanners recognise a token.
const secretPrefix = "pb_"

// firstAdminName names the admin token that a first start makes.
const firstAdminName = "admin"

var serverActor = model.Actor{Type: model.ActorServer, Name: "server"}

// ErrUnknownToken refuses a secret that is no token's.
var ErrUnknownToken = model.Errorf(model.Unauthenticated, "the token is unknown or revoked: check it, or ask an admin for a new one")

// lastUseInterval is how far a token's last use may lag, so that a busy token isn't written on every request.
const lastUseInterval = time.Minute

const tokenColumns = `tokens.id::text, tokens.name, tokens.scope, tokens.created_at, tokens.expires_at, tokens.last_used_at`

func (s *Store) scanToken(row pgx.CollectableRow) (model.TokenRecord, error) {
	t := model.TokenRecord{Token: model.Token{Type: model.ActorToken}}
	err := row.Scan(&t.ID, &t.Name, &t.Scope, &t.CreatedAt, &t.ExpiresAt, &t.LastUsedAt)
	for _, at := range []*time.Time{&t.CreatedAt, t.ExpiresAt, t.LastUsedAt} {
		if at != nil {
			*at = at.UTC()
		}
	}
	t.Expired = t.ExpiresAt != nil && !t.ExpiresAt.After(s.now())
	return t, err
}

func hashSecret(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}

// CreateToken makes a token that never expires, and returns its secret, which can't be had again.
func (s *Store) CreateToken(ctx context.Context, by model.Actor, name string, scope model.Scope) (model.Token, string, error) {
	token, secret, err := s.CreateTokenUntil(ctx, by, name, scope, time.Time{})
	return token.Token, secret, err
}

// CreateTokenUntil is [Store.CreateToken] for a token that stops working at a time, unless that is zero.
func (s *Store) CreateTokenUntil(
	ctx context.Context, by model.Actor, name string, scope model.Scope, expiry time.Time,
) (token model.TokenRecord, secret string, err error) {
	if !expiry.IsZero() && !expiry.After(s.now()) {
		var checks model.Checks
		checks.Fail("expires_at", "is in the past: give a later day, or none for a token that never expires")
		return token, "", checks.Err()
	}
	err = s.write(ctx, by, func(w *writer) error {
		token, secret, err = s.insertToken(ctx, w, name, scope, expiry)
		return err
	})
	return token, secret, err
}

// EnsureAdminToken makes an admin token if the database has none that works, and returns its secret. Otherwise it returns "".
func (s *Store) EnsureAdminToken(ctx context.Context) (secret string, err error) {
	exists := func(db querier) (bool, error) {
		ids, err := collect(ctx, db, "admin tokens", pgx.RowTo[int64],
			`SELECT id FROM tokens WHERE scope = 'admin' AND revoked_at IS NULL AND coalesce(expires_at > $1, true) LIMIT 1`, s.now())
		return len(ids) > 0, err
	}
	// Most starts find one, and so need not wait for the lock.
	if found, err := exists(s.primary); err != nil || found {
		return "", err
	}
	err = s.write(ctx, serverActor, func(w *writer) (err error) {
		if w.discard, err = exists(w.tx); err != nil {
			return err
		}
		if !w.discard {
			_, secret, err = s.insertToken(ctx, w, firstAdminName, model.ScopeAdmin, time.Time{})
		}
		return err
	})
	return secret, err
}

func (s *Store) insertToken(ctx context.Context, w *writer, name string, scope model.Scope, expiry time.Time) (model.TokenRecord, string, error) {
	w.keepsReference = true
	secret := secretPrefix + rand.Text()
	created, err := collect(ctx, w.tx, "the new token", s.scanToken,
		`INSERT INTO tokens (name, scope, hash, created_at, expires_at) VALUES ($1, $2, $3, $4, $5) RETURNING `+tokenColumns,
		name, scope, hashSecret(secret), w.now, model.OrNil(expiry))
	if err != nil {
		return model.TokenRecord{}, "", err
	}
	detail := string(scope)
	if !expiry.IsZero() {
		detail += ", until " + string(model.DayOf(expiry))
	}
	return created[0], secret, w.record(ctx, model.TokenCreated, name, detail)
}

// RevokeToken ends a token's access at once.
func (s *Store) RevokeToken(ctx context.Context, by model.Actor, id int64) error {
	return s.write(ctx, by, func(w *writer) error {
		w.keepsReference = true
		revoked, err := collect(ctx, w.tx, "the revoked token", s.scanToken,
			`UPDATE tokens SET revoked_at = $2 WHERE id = $1 AND revoked_at IS NULL RETURNING `+tokenColumns, id, w.now)
		if err != nil {
			return err
		}
		if len(revoked) == 0 {
			return model.Errorf(model.NotFound, "there is no token %d in use: give an id from the list of tokens", id)
		}
		return w.record(ctx, model.TokenRevoked, revoked[0].Name, string(revoked[0].Scope))
	})
}

// Authenticate returns the token of a secret, and records its use. It asks the primary, so that a replica's lag never
// prolongs a revoked token.
func (s *Store) Authenticate(ctx context.Context, secret string) (model.Token, error) {
	tokens, err := collect(ctx, s.primary, "the token", s.scanToken,
		`SELECT `+tokenColumns+` FROM tokens WHERE hash = $1 AND revoked_at IS NULL`, hashSecret(secret))
	switch {
	case err != nil:
		return model.Token{}, err
	case len(tokens) == 0:
		return model.Token{}, ErrUnknownToken
	case tokens[0].Expired:
		return model.Token{}, model.Errorf(model.Unauthenticated, "the token expired on %s: ask an admin for a new one", model.DayOf(*tokens[0].ExpiresAt))
	}
	s.recordUse(ctx, tokens[0])
	return tokens[0].Token, nil
}

// recordUse stores the time of a token's use. It leaves the revision and so the caches as they are, and waits for neither
// a lock nor the disk. A failure is ignored: a full disk must not keep anyone from reading.
func (s *Store) recordUse(ctx context.Context, token model.TokenRecord) {
	if now := s.now(); token.LastUsedAt == nil || now.Sub(*token.LastUsedAt) >= lastUseInterval {
		_, _ = s.primary.Exec(ctx, `
			UPDATE tokens SET last_used_at = $2
			WHERE id = (SELECT id FROM tokens WHERE id = $1::text::integer FOR NO KEY UPDATE SKIP LOCKED)
			RETURNING set_config('synchronous_commit', 'off', true)`, token.ID, now)
	}
}

// Tokens is [Store.TokenRecords] without the times of expiry and last use.
//
// Deprecated: Use [Store.TokenRecords].
func (s *Store) Tokens(ctx context.Context) ([]model.Token, error) {
	records, err := s.TokenRecords(ctx)
	return column(records, func(r model.TokenRecord) model.Token { return r.Token }), err
}

// TokenRecords lists the tokens that aren't revoked, oldest first. Those that have expired are among them.
func (s *Store) TokenRecords(ctx context.Context) ([]model.TokenRecord, error) {
	return collect(ctx, s.primary, "tokens", s.scanToken, `SELECT `+tokenColumns+` FROM tokens WHERE revoked_at IS NULL ORDER BY tokens.id`)
}
