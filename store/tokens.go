package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// secretPrefix lets people and secret scanners recognise a token.
const secretPrefix = "pb_"

// firstAdminName names the admin token that a first start makes.
const firstAdminName = "admin"

var serverItself = model.Actor{Type: model.ActorServer, Name: "server"}

// ErrUnknownToken refuses a secret that is no token's.
var ErrUnknownToken = model.Errorf(model.Unauthenticated, "the token is unknown or revoked: check it, or ask an admin for a new one")

const tokenColumns = `'token', tokens.id::text, tokens.name, tokens.scope, tokens.created_at`

func scanToken(row pgx.CollectableRow) (model.Token, error) {
	token, err := pgx.RowToStructByPos[model.Token](row)
	token.CreatedAt = token.CreatedAt.UTC()
	return token, err
}

func hashSecret(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}

// CreateToken makes a token, and returns its secret, which can't be had again.
func (s *Store) CreateToken(ctx context.Context, by model.Actor, name string, scope model.Scope) (token model.Token, secret string, err error) {
	err = s.write(ctx, by, func(w *writer) error {
		token, secret, err = w.createToken(ctx, name, scope)
		return err
	})
	return token, secret, err
}

// EnsureAdminToken makes an admin token if the database has none, and returns its secret. Otherwise it returns "".
func (s *Store) EnsureAdminToken(ctx context.Context) (secret string, err error) {
	err = s.write(ctx, serverItself, func(w *writer) error {
		err := w.tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM tokens WHERE scope = 'admin' AND revoked_at IS NULL)`).Scan(&w.discard)
		if err != nil {
			return fmt.Errorf("look for an admin token: %w", err)
		}
		if !w.discard {
			_, secret, err = w.createToken(ctx, firstAdminName, model.ScopeAdmin)
		}
		return err
	})
	return secret, err
}

func (w *writer) createToken(ctx context.Context, name string, scope model.Scope) (model.Token, string, error) {
	w.keepsReference = true
	secret := secretPrefix + rand.Text()
	created, err := collect(ctx, w.tx, "the new token", scanToken,
		`INSERT INTO tokens (name, scope, hash, created_at) VALUES ($1, $2, $3, $4) RETURNING `+tokenColumns,
		name, scope, hashSecret(secret), w.now)
	if err != nil {
		return model.Token{}, "", err
	}
	return created[0], secret, w.record(ctx, model.TokenCreated, name, string(scope))
}

// RevokeToken ends a token's access at once.
func (s *Store) RevokeToken(ctx context.Context, by model.Actor, id int64) error {
	return s.write(ctx, by, func(w *writer) error {
		w.keepsReference = true
		revoked, err := collect(ctx, w.tx, "the revoked token", scanToken,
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

// Authenticate returns the token of a secret. It asks the primary, so that a replica's lag never prolongs a revoked token.
func (s *Store) Authenticate(ctx context.Context, secret string) (model.Token, error) {
	rows, _ := s.primary.Query(ctx, `SELECT `+tokenColumns+` FROM tokens WHERE hash = $1 AND revoked_at IS NULL`, hashSecret(secret))
	token, err := pgx.CollectOneRow(rows, scanToken)
	if errors.Is(err, pgx.ErrNoRows) {
		return token, ErrUnknownToken
	}
	if err != nil {
		return token, fmt.Errorf("look up the token: %w", err)
	}
	return token, nil
}

// Tokens lists the tokens that aren't revoked, oldest first.
func (s *Store) Tokens(ctx context.Context) ([]model.Token, error) {
	return collect(ctx, s.primary, "tokens", scanToken, `SELECT `+tokenColumns+` FROM tokens WHERE revoked_at IS NULL ORDER BY tokens.id`)
}
