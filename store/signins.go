package store

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/model"
)

// SignInLifetime is how long a browser stays signed in with a token.
const SignInLifetime = 30 * 24 * time.Hour

// ConfiguredAdmin is the admin token whose secret is in a server's settings instead of the database.
var ConfiguredAdmin = model.Actor{Type: model.ActorConfiguredAdmin, Name: "PARETOBOARD_ADMIN_TOKEN", Scope: model.ScopeAdmin}

var errSignInEnded = model.Errorf(model.Unauthenticated, "your sign-in has ended: sign in again")

// keyedHash is what is stored of a sign-in that rests on a server's settings instead of a token in the database. The key
// stands for those settings: the secret of [ConfiguredAdmin], or the identity provider's. Under another key the same id
// finds nothing, and without the id the hash is no help in guessing the key.
func keyedHash(id, key string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(id))
	return mac.Sum(nil)
}

// SignIn is [Store.SignInFor] with the lifetime of a token's sign-in.
func (s *Store) SignIn(ctx context.Context, token model.Token, key string) (string, error) {
	return s.SignInFor(ctx, token, key, SignInLifetime)
}

// SignInFor starts a sign-in for an actor who has been authenticated, and returns its id, which can't be had again.
// Unless the actor is a token in the database, the sign-in is found only under the same key. Sign-ins change no data, so
// they leave the revision as it is.
func (s *Store) SignInFor(ctx context.Context, actor model.Actor, key string, lifetime time.Duration) (string, error) {
	id, now, actorType := rand.Text(), s.now(), cmp.Or(actor.Type, model.ActorToken)
	hash, tokenID, person := keyedHash(id, key), "", model.Actor{}
	if actorType == model.ActorToken {
		hash, tokenID = hashSecret(id), actor.ID
	}
	if actorType == model.ActorPerson {
		person = actor
	}
	_, err := s.primary.Exec(ctx, `
		WITH expired AS (DELETE FROM sign_ins WHERE expires_at <= $3)
		INSERT INTO sign_ins (hash, token_id, expires_at, actor_type, person_id, person_name, person_scope)
		VALUES ($1, $2::text::integer, $4, $5, $6, $7, $8)`,
		hash, model.OrNil(tokenID), now, now.Add(lifetime), actorType, model.OrNil(person.ID), model.OrNil(person.Name), model.OrNil(string(person.Scope)))
	if err != nil {
		return "", fmt.Errorf("sign in: %w", err)
	}
	return id, nil
}

// SignedIn is [Store.SignedInUntil] without the time.
func (s *Store) SignedIn(ctx context.Context, id, key string) (model.Actor, error) {
	actor, _, err := s.SignedInUntil(ctx, id, key)
	return actor, err
}

// SignedInUntil returns the actor of a sign-in and the time at which it ends, unless it has ended or its token has.
func (s *Store) SignedInUntil(ctx context.Context, id, key string) (actor model.Actor, end time.Time, err error) {
	var created, lastUse *time.Time
	err = s.primary.QueryRow(ctx, `
		SELECT actor_type, coalesce(t.id::text, person_id, ''), coalesce(t.name, person_name, ''), coalesce(t.scope, person_scope, ''),
			t.created_at, t.last_used_at, least(s.expires_at, t.expires_at)
		FROM sign_ins s LEFT JOIN tokens t ON t.id = token_id
		WHERE s.hash IN ($1, $2) AND least(s.expires_at, t.expires_at) > $3 AND t.revoked_at IS NULL`,
		hashSecret(id), keyedHash(id, key), s.now()).Scan(&actor.Type, &actor.ID, &actor.Name, &actor.Scope, &created, &lastUse, &end)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return model.Actor{}, end, errSignInEnded
	case err != nil:
		return model.Actor{}, end, fmt.Errorf("read the sign-in: %w", err)
	case actor.Type == model.ActorConfiguredAdmin:
		actor = ConfiguredAdmin
	case actor.Type == model.ActorToken:
		actor.CreatedAt = created.UTC()
		s.recordUse(ctx, model.TokenRecord{Token: actor, LastUsedAt: lastUse})
	}
	return actor, end, nil
}

// SignOut ends a sign-in, if there is one.
func (s *Store) SignOut(ctx context.Context, id, key string) error {
	if _, err := s.primary.Exec(ctx, `DELETE FROM sign_ins WHERE hash IN ($1, $2)`, hashSecret(id), keyedHash(id, key)); err != nil {
		return fmt.Errorf("sign out: %w", err)
	}
	return nil
}
