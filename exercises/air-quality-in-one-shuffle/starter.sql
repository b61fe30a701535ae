SELECT site, 'no2' AS pollutant, count(*) AS readings, max(no2) AS peak
FROM air WHERE no2 >= 0 GROUP BY site
UNION ALL
SELECT site, 'ozone', count(*), max(ozone)
FROM air WHERE ozone >= 0 GROUP BY site
UNION ALL
SELECT site, 'pm10', count(*), max(pm10)
FROM air WHERE pm10 >= 0 GROUP BY site
