-- +goose Up

ALTER TABLE tokens ADD expires_at timestamptz, ADD last_used_at timestamptz;

-- Who signed in through the identity provider. The hash of such a sign-in is keyed by the provider's settings.
ALTER TABLE sign_ins
    ADD person_id    text,
    ADD person_name  text,
    ADD person_scope text CONSTRAINT person_scope_is_known CHECK (person_scope IN ('read', 'candidate', 'publish', 'admin')),
    ADD CONSTRAINT sign_in_by_person_names_them CHECK ((actor_type = 'person') = ((person_id, person_name, person_scope) IS NOT NULL));

-- +goose Down
DELETE FROM sign_ins WHERE actor_type = 'person';
ALTER TABLE sign_ins DROP person_id, DROP person_name, DROP person_scope;
UPDATE tokens SET revoked_at = expires_at WHERE revoked_at IS NULL AND expires_at <= now();
ALTER TABLE tokens DROP expires_at, DROP last_used_at;
