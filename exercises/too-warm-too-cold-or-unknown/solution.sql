WITH cleaned AS (
  SELECT reading_id, nullif(nanvl(celsius, NULL), -999) AS celsius FROM readings
)
SELECT
  reading_id,
  celsius,
  CASE
    WHEN celsius IS NULL THEN 'unknown'
    WHEN celsius < 2 THEN 'cold'
    WHEN celsius > 8 THEN 'warm'
    ELSE 'fine'
  END AS verdict
FROM cleaned
