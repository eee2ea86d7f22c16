-- The charted curves that a change between two positions of a series can reach. They start at the curve before it, and
-- end at the next one that replaces: that one's points stay the same, but its verdict may not.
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
          WHERE series_id = span.series_id AND charted AND position > span.last AND NOT appends
          ORDER BY position LIMIT 1
      ), '\xff')
    ORDER BY position
) AS reached
