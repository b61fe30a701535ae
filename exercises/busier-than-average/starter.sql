-- Total each station's minutes, name the totals, then compare each with their average.
SELECT *
FROM rides
