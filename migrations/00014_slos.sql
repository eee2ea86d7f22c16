-- +goose Up

CREATE TABLE slos (
    name          text PRIMARY KEY,
    interactivity float8 CONSTRAINT target_is_positive CHECK (interactivity > 0 AND interactivity < 'Infinity'),
    -- The limit of each bound by its parameter, such as max.tpot_p99_s.
    bounds        jsonb NOT NULL
);

-- +goose Down
DROP TABLE slos;
