SELECT a.station_id, a.ride_id, a.km, count(b.ride_id) + 1 AS place
FROM rides a LEFT JOIN rides b ON a.station_id = b.station_id AND b.km > a.km
WHERE a.km IS NOT NULL
GROUP BY a.station_id, a.ride_id, a.km
HAVING count(b.ride_id) < 2
