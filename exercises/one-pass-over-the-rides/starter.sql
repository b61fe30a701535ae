WITH everyone AS (
  SELECT station_id, count(*) AS rides FROM rides GROUP BY station_id
), members AS (
  SELECT station_id, count(*) AS member_rides FROM rides WHERE rider = 'member' GROUP BY station_id
)
SELECT station_id, rides, coalesce(member_rides, 0) AS member_rides
FROM everyone
LEFT JOIN members USING (station_id)
