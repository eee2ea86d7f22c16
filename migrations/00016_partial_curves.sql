-- +goose Up

-- 0 where result_ids and marks hold the whole curve. Otherwise they hold the run's own alone, and this counts the marks
-- of the series' rows since the last whole one: see internal/ingest/inherited.go.
ALTER TABLE curves ADD since_whole integer NOT NULL DEFAULT 0 CONSTRAINT partial_curve_inherits CHECK (since_whole = 0 OR charted AND appends);

-- +goose Down
TRUNCATE curves;
UPDATE revision SET rules = 0;
ALTER TABLE curves DROP since_whole;
