WITH placed AS (
  SELECT station_id, ride_id, km, rank() OVER (PARTITION BY station_id ORDER BY km DESC) AS place
  FROM rides
  WHERE km IS NOT NULL
)
SELECT * FROM placed WHERE place <= 2
