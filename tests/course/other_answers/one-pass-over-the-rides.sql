SELECT
  station_id,
  sum(1) AS rides,
  sum(CASE rider WHEN 'member' THEN 1 ELSE 0 END) AS member_rides
FROM rides
GROUP BY ALL
