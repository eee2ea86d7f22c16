-- +goose Up

CREATE TABLE catalog (
    kind   text NOT NULL,
    key    text NOT NULL,
    name   text NOT NULL,
    vendor text NOT NULL,
    kw     float8 CONSTRAINT power_is_positive CHECK (kw > 0 AND kw < 'Infinity'),
    PRIMARY KEY (kind, key)
);

CREATE TABLE aliases (
    kind  text NOT NULL,
    alias text NOT NULL,
    key   text NOT NULL,
    PRIMARY KEY (kind, alias),
    FOREIGN KEY (kind, key) REFERENCES catalog,
    CONSTRAINT alias_is_not_its_key CHECK (alias <> key)
);

-- An empty model, workload or precision matches any.
CREATE TABLE deprecations (
    model     text NOT NULL,
    workload  text NOT NULL,
    precision text NOT NULL,
    date      date NOT NULL,
    reason    text NOT NULL,
    successor text NOT NULL,
    PRIMARY KEY (model, workload, precision),
    CONSTRAINT deprecation_has_a_scope CHECK (model <> '' OR (workload <> '' AND precision = ''))
);

-- Books are never updated or deleted.
CREATE TABLE price_books (
    name   text PRIMARY KEY,
    date   date NOT NULL,
    source text NOT NULL,
    -- $ per GPU-hour, by hardware.
    prices jsonb NOT NULL
);

INSERT INTO price_books (name, date, source, prices)
SELECT name, '2026-07-01', 'SemiAnalysis, July 2026, as published by InferenceX', prices::jsonb
FROM (VALUES
    ('hyperscaler-2026-07', '{"h100": 1.17, "h200": 1.22, "b200": 1.73, "b300": 2.26, "gb200": 1.86, "gb300": 2.31,
                              "mi300x": 0.95, "mi325x": 1.10, "mi355x": 1.50}'),
    ('neocloud-2026-07',    '{"h100": 1.55, "h200": 1.59, "b200": 2.07, "b300": 2.52, "gb200": 2.26, "gb300": 2.79,
                              "mi300x": 1.16, "mi325x": 1.32, "mi355x": 2.09}'),
    ('rental-2026-07',      '{"h100": 1.78, "h200": 2.05, "b200": 2.60, "b300": 3.00, "gb200": 2.60, "gb300": 3.30,
                              "mi300x": 1.30, "mi325x": 1.60, "mi355x": 2.10}')
) AS books (name, prices);

-- +goose Down
DROP TABLE price_books, deprecations, aliases, catalog;
