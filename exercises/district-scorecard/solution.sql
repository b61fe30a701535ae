WITH per_station AS (
  SELECT station_id, count(*) AS ride_count, sum(minutes) AS minutes
  FROM rides
  GROUP BY station_id
)
SELECT
  district,
  count(*) AS stations_used,
  sum(ride_count) AS rides,
  max(ride_count) AS rides_at_busiest,
  sum(minutes) / sum(ride_count) AS avg_minutes
FROM per_station
JOIN stations USING (station_id)
GROUP BY district
