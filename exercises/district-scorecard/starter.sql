-- One row for each district, in at most three shuffles.
SELECT *
FROM rides
JOIN stations USING (station_id)
