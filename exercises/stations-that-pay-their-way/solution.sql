SELECT station_id, name, sum(100 + 20 * minutes) AS takings
FROM rides
JOIN stations USING (station_id)
WHERE rider = 'casual'
GROUP BY station_id, name
HAVING takings >= 1000
