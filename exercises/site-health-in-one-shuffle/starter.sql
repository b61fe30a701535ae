-- Add the other three figures, and get down to one shuffle.
SELECT site, count(DISTINCT sensor) AS sensors
FROM readings
GROUP BY site
