-- +goose Up

-- A row for each published run that evaluated a series on a task. It follows wholly from evals, and the write that
-- changes those keeps it true. It holds no score: it says which runs' evals a question needs, at any date.
CREATE TABLE accuracies (
    -- The dates of the run's first and last eval of the series and task.
    first_date   timestamptz NOT NULL,
    date         timestamptz NOT NULL,
    -- The lowest of the spellings that mean the series.
    spelling_id  integer NOT NULL,
    run_id       integer NOT NULL,
    -- The run of the row before, or 0.
    base_run_id  integer NOT NULL,
    task         text COLLATE "C" NOT NULL,
    run_position bytea NOT NULL,
    -- The runs of each fall that is still open after this run, or NULL for none.
    open_falls   jsonb,
    PRIMARY KEY (run_id, spelling_id, task)
);
CREATE INDEX accuracies_in_order ON accuracies (spelling_id, task, date, run_position);
-- Finds the runs of which only some evals precede an as_of.
CREATE INDEX accuracies_by_span ON accuracies USING gist (tstzrange(first_date, date)) WHERE first_date < date;

DROP INDEX evals_by_spelling;
CREATE INDEX evals_by_spelling ON evals (spelling_id, run_id, task);

-- The next start fills the table.
UPDATE revision SET rules = 0;

-- +goose Down
DROP INDEX evals_by_spelling;
CREATE INDEX evals_by_spelling ON evals (spelling_id);
DROP TABLE accuracies;
