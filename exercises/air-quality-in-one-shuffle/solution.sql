SELECT site, pollutant, count(*) AS readings, max(level) AS peak
FROM air
UNPIVOT (level FOR pollutant IN (no2, ozone, pm10))
WHERE level >= 0
GROUP BY site, pollutant
