-- The charted curves around a change between two positions of a series: the one before it, those within, and $4 + 1 more.
SELECT reached.*
FROM unnest($1::integer[], $2::bytea[], $3::bytea[]) AS span (series_id, first, last)
JOIN series ON series.id = span.series_id,
LATERAL (
    SELECT * FROM curves
    WHERE series_id = span.series_id AND charted
      AND position >= coalesce(CASE WHEN series.latest < span.first THEN series.latest END, (
          SELECT position FROM curves
          WHERE series_id = span.series_id AND charted AND position < span.first
          ORDER BY position DESC LIMIT 1
      ), span.first)
      AND position <= coalesce((
          SELECT position FROM curves
          WHERE series_id = span.series_id AND charted AND position > span.last
          ORDER BY position OFFSET $4 LIMIT 1
      ), '\xff')
    ORDER BY position
) AS reached
