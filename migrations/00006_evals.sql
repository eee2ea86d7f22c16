-- +goose Up

-- Evals and job counts are never changed. One counts until its upload is withdrawn, and has the names that it was
-- uploaded with, to which the catalog is applied when it is read.
CREATE TABLE eval_spellings (LIKE spellings INCLUDING ALL);

CREATE TABLE evals (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- NULL where the upload gave none, and that of the run stands in.
    date           timestamptz,
    score          float8 NOT NULL CONSTRAINT eval_score_is_a_share CHECK (score BETWEEN 0 AND 1),
    score_se       float8 NOT NULL,
    flexible_score float8,
    flexible_se    float8 NOT NULL,
    upload_id      integer NOT NULL REFERENCES uploads,
    run_id         integer NOT NULL REFERENCES runs,
    spelling_id    integer NOT NULL REFERENCES eval_spellings,
    layout_id      integer NOT NULL REFERENCES layouts,
    attempt        integer NOT NULL CONSTRAINT eval_attempt_is_positive CHECK (attempt > 0),
    -- These two, and the standard errors, are 0 where they are unknown.
    concurrency    integer NOT NULL,
    questions      integer NOT NULL,
    -- How many equal evals came before it in its file.
    occurrence     integer NOT NULL,
    task           text NOT NULL
);
CREATE INDEX evals_by_spelling ON evals (spelling_id);
CREATE INDEX evals_by_run ON evals (run_id);
CREATE INDEX evals_by_upload ON evals (upload_id);

-- Equal rows are separate counts, so there is no key but the id.
CREATE TABLE job_counts (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    date      timestamptz NOT NULL,
    upload_id integer NOT NULL REFERENCES uploads,
    succeeded integer NOT NULL,
    total     integer NOT NULL,
    hardware  text NOT NULL,
    CONSTRAINT no_more_jobs_succeed_than_ran CHECK (succeeded BETWEEN 0 AND total)
);
CREATE INDEX job_counts_by_date ON job_counts (date);
CREATE INDEX job_counts_by_upload ON job_counts (upload_id);

-- +goose Down
DROP TABLE job_counts, evals, eval_spellings;
