WITH located AS (
  SELECT ride_id, district, minutes
  FROM rides
  JOIN stations USING (station_id)
), usual AS (
  SELECT district, avg(minutes) AS usual_minutes FROM located GROUP BY district
)
SELECT ride_id, district, minutes, usual_minutes
FROM located
JOIN usual USING (district)
WHERE minutes > usual_minutes
