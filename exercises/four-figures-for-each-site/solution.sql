SELECT
  site,
  count(*) AS readings,
  count(status) AS checked,
  count(DISTINCT sensor) AS sensors,
  max(taken_at) AS last_seen
FROM readings
GROUP BY site
