SELECT station_id, sum(minutes) AS total_minutes
FROM rides
GROUP BY station_id
HAVING sum(minutes) > (SELECT avg(minutes) FROM rides)
