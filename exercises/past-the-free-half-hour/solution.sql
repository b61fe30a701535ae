SELECT ride_id, rider, minutes - 30 AS extra_minutes
FROM rides
WHERE minutes > 30
