-- Give each ride its place at its station, and keep places 1 and 2.
SELECT station_id, ride_id, km
FROM rides
