SELECT station_id, count(*) AS rides, count_if(rider = 'member') AS member_rides
FROM rides
GROUP BY station_id
