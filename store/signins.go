package store

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"paretoboard/internal/model"
)

// SignInLifetime is how long a browser stays signed in.
const SignInLifetime = 30 * 24 * time.Hour

// ConfiguredAdmin is the admin token whose secret is in a server's settings instead of the database.
var ConfiguredAdmin = model.Actor{Type: model.ActorConfiguredAdmin, Name: "PARETOBOARD_ADMIN_TOKEN", Scope: model.ScopeAdmin}

// keyedHash is what is stored of a sign-in of [ConfiguredAdmin]. Under another secret the same id finds nothing, and
// without the id the hash is no help in guessing the secret.
func keyedHash(id, adminSecret string) []byte {
	mac := hmac.New(sha256.New, []byte(adminSecret))
	mac.Write([]byte(id))
	return mac.Sum(nil)
}

// SignIn starts a sign-in with a token that has been authenticated, and returns its id, which can't be had again.
// adminSecret is that of [ConfiguredAdmin]. Sign-ins change no data, so they leave the revision as it is.
func (s *Store) SignIn(ctx context.Context, token model.Token, adminSecret string) (string, error) {
	id, now := rand.Text(), s.now()
	hash := hashSecret(id)
	if token.Type == model.ActorConfiguredAdmin {
		hash = keyedHash(id, adminSecret)
	}
	_, err := s.primary.Exec(ctx, `
		WITH expired AS (DELETE FROM sign_ins WHERE expires_at <= $3)
		INSERT INTO sign_ins (hash, token_id, expires_at, actor_type) VALUES ($1, $2::text::integer, $4, $5)`,
		hash, model.OrNil(token.ID), now, now.Add(SignInLifetime), cmp.Or(token.Type, model.ActorToken))
	if err != nil {
		return "", fmt.Errorf("sign in: %w", err)
	}
	return id, nil
}

// SignedIn returns the token of a sign-in, unless that has ended or its token has.
func (s *Store) SignedIn(ctx context.Context, id, adminSecret string) (model.Token, error) {
	tokens, err := collect(ctx, s.primary, "the sign-in", scanToken, `
		SELECT `+tokenColumns+` FROM sign_ins JOIN tokens ON tokens.id = token_id
		WHERE sign_ins.hash = $1 AND expires_at > $3 AND revoked_at IS NULL
		UNION ALL
		SELECT actor_type, '', '', '', expires_at FROM sign_ins WHERE hash = $2 AND expires_at > $3 AND actor_type = 'configured_admin'`,
		hashSecret(id), keyedHash(id, adminSecret), s.now())
	switch {
	case err != nil:
		return model.Token{}, err
	case len(tokens) == 0:
		return model.Token{}, model.Errorf(model.Unauthenticated, "your sign-in has ended: sign in again")
	case tokens[0].Type == model.ActorConfiguredAdmin:
		return ConfiguredAdmin, nil
	default:
		return tokens[0], nil
	}
}

// SignOut ends a sign-in, if there is one.
func (s *Store) SignOut(ctx context.Context, id, adminSecret string) error {
	if _, err := s.primary.Exec(ctx, `DELETE FROM sign_ins WHERE hash IN ($1, $2)`, hashSecret(id), keyedHash(id, adminSecret)); err != nil {
		return fmt.Errorf("sign out: %w", err)
	}
	return nil
}
