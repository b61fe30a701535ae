SELECT station_id, sum(minutes) AS total_minutes, sum(km) / sum(minutes) * 60 AS kmh
FROM rides
WHERE km IS NOT NULL
GROUP BY station_id
HAVING sum(minutes) >= 30
