WITH totals AS (
  SELECT station_id, sum(minutes) AS total_minutes FROM rides GROUP BY station_id
)
SELECT station_id, total_minutes
FROM totals
WHERE total_minutes >= (SELECT avg(total_minutes) FROM totals)
