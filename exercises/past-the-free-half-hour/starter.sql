-- Keep the long rides, and work out extra_minutes.
SELECT *
FROM rides
