SELECT district, sum(minutes) AS minutes
FROM rides
LEFT JOIN stations USING (station_id)
GROUP BY district
