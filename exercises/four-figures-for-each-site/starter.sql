-- Add the other three figures.
SELECT site, count(*) AS readings
FROM readings
GROUP BY site
