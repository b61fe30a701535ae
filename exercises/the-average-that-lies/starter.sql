SELECT station_id, sum(minutes) AS total_minutes, avg(km / minutes * 60) AS kmh
FROM rides
WHERE minutes >= 30
GROUP BY station_id
