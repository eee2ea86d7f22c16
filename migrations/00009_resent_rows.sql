-- +goose Up

-- The stored rows that a live upload sent again. A row belongs to the first live upload that sent it, and passes to
-- the next when that one is withdrawn. Arrays keep a repeated upload to a few bytes a row.
CREATE TABLE resent_rows (
    upload_id  integer NOT NULL REFERENCES uploads,
    table_name text NOT NULL CONSTRAINT resent_table_is_known CHECK (table_name IN ('results', 'evals', 'job_counts', 'changelog')),
    -- The attempt that the upload gave these results. It is 0 for other rows.
    attempt    integer NOT NULL,
    ids        bigint[] NOT NULL,
    PRIMARY KEY (table_name, upload_id, attempt)
);

-- The attempt that a result's own upload gave it, where a later upload has raised it.
ALTER TABLE results ADD first_attempt integer;

UPDATE results r SET first_attempt = a.attempt
FROM upload_attempts a WHERE a.result_id = r.id AND a.upload_id = r.upload_id AND a.attempt < r.attempt AND NOT r.withdrawn;
INSERT INTO resent_rows
SELECT a.upload_id, 'results', a.attempt, array_agg(r.id ORDER BY r.id)
FROM upload_attempts a JOIN results r ON r.id = a.result_id JOIN uploads ON uploads.id = a.upload_id
WHERE a.upload_id > r.upload_id AND NOT r.withdrawn AND withdrawn_at IS NULL
GROUP BY a.upload_id, a.attempt;
DROP TABLE upload_attempts;

-- +goose Down
CREATE TABLE upload_attempts (
    result_id bigint NOT NULL,
    upload_id integer NOT NULL,
    attempt   integer NOT NULL,
    PRIMARY KEY (result_id, upload_id)
);
INSERT INTO upload_attempts
SELECT id, upload_id, first_attempt FROM results WHERE first_attempt IS NOT NULL
UNION ALL
SELECT unnest(ids), upload_id, attempt FROM resent_rows WHERE table_name = 'results'
ON CONFLICT DO NOTHING;
ALTER TABLE results DROP first_attempt;
DROP TABLE resent_rows;
