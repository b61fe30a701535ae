-- Price the casual rides, then total them by station.
SELECT *
FROM rides
