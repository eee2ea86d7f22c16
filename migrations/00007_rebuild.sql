-- +goose Up

-- The version of the rules that made the derived tables. A server that has later rules rebuilds them when it starts.
ALTER TABLE revision ADD rules integer NOT NULL DEFAULT 0;

-- marks holds the rest of what is kept of each of result_ids, as internal/curve/encoding.go packs it.
TRUNCATE curves;
ALTER TABLE curves DROP point_keys, DROP recipe_ids, DROP xs, DROP ys, ADD marks bytea NOT NULL;

-- The column token holds the actor's name. Its id is empty where it has none, or none is known.
CREATE DOMAIN actor_type AS text CONSTRAINT actor_type_is_known CHECK (VALUE IN ('token', 'configured_admin', 'person', 'server'));
ALTER TABLE events ADD actor_type actor_type NOT NULL DEFAULT 'token', ADD actor_id text NOT NULL DEFAULT '';
ALTER TABLE uploads ADD actor_type actor_type NOT NULL DEFAULT 'token', ADD actor_id text NOT NULL DEFAULT '';
ALTER TABLE sign_ins ADD actor_type actor_type NOT NULL DEFAULT 'token';

CREATE VIEW known_actors AS
SELECT name, min(type) AS type, min(id) AS id
FROM (
    SELECT name, 'token' AS type, id::text FROM tokens
    UNION ALL VALUES ('PARETOBOARD_ADMIN_TOKEN', 'configured_admin', ''), ('server', 'server', '')
) AS actors
GROUP BY name HAVING count(*) = 1;
UPDATE events SET actor_type = actor.type, actor_id = actor.id FROM known_actors actor WHERE actor.name = token;
UPDATE uploads SET actor_type = actor.type, actor_id = actor.id FROM known_actors actor WHERE actor.name = token;
DROP VIEW known_actors;
UPDATE sign_ins SET actor_type = 'configured_admin' WHERE token_id IS NULL;
ALTER TABLE sign_ins ADD CONSTRAINT sign_in_by_token_names_it CHECK ((actor_type = 'token') = (token_id IS NOT NULL));

-- +goose Down
ALTER TABLE sign_ins DROP actor_type;
ALTER TABLE uploads DROP actor_type, DROP actor_id;
ALTER TABLE events DROP actor_type, DROP actor_id;
DROP DOMAIN actor_type;

-- The curves stay empty until the next upgrade rebuilds them.
TRUNCATE curves;
ALTER TABLE curves DROP marks, ADD point_keys bigint[] NOT NULL, ADD recipe_ids integer[] NOT NULL, ADD xs float8[] NOT NULL, ADD ys float8[] NOT NULL;
ALTER TABLE revision DROP rules;
