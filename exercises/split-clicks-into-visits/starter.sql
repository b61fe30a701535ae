-- Find the clicks that start a visit, number the visits, then summarise each one.
SELECT *
FROM clicks
