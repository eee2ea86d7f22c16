-- Finds the last charted curve of series that changed from some position on, looking before it only if need be.
-- It returns, for each that moved, whether it gained its first curve or lost its last.
UPDATE series SET latest = found.latest
FROM (
    SELECT id, latest AS was, coalesce(
        (SELECT position FROM curves WHERE series_id = id AND charted AND position >= changed.first ORDER BY position DESC LIMIT 1),
        (SELECT position FROM curves WHERE series_id = id AND charted ORDER BY position DESC LIMIT 1)
    ) AS latest
    FROM unnest($1::integer[], $2::bytea[]) AS changed (id, first) JOIN series USING (id)
    OFFSET 0
) AS found
WHERE series.id = found.id AND found.latest IS DISTINCT FROM found.was
RETURNING (found.latest IS NULL) <> (found.was IS NULL)
