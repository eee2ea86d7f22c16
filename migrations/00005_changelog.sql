-- +goose Up

-- An entry is never changed, and counts until its upload is withdrawn.
CREATE TABLE changelog (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    upload_id integer NOT NULL REFERENCES uploads,
    -- The name of its run, which may be yet to come. Empty for an entry that finds its runs by its pull request.
    run       text NOT NULL,
    -- Its config keys, description and link.
    entry     jsonb NOT NULL
);
CREATE INDEX changelog_by_run ON changelog (run);
CREATE INDEX changelog_by_upload ON changelog (upload_id);

-- +goose Down
DROP TABLE changelog;
