WITH cleaned AS (
  SELECT reading_id, site, sensor, status, nullif(nanvl(celsius, NULL), -999) AS celsius
  FROM readings
)
SELECT
  site,
  size(collect_set(sensor)) AS sensors,
  size(collect_set(sensor) FILTER (WHERE status = 'fault')) AS faulty_sensors,
  try_divide(count_if(celsius > 8), count(celsius)) AS warm_share,
  max_by(sensor, struct(celsius, reading_id)) FILTER (WHERE celsius IS NOT NULL) AS peak_sensor
FROM cleaned
GROUP BY site
