WITH pieces AS (
  SELECT
    outage_id,
    local_day,
    timestampdiff(
      MINUTE,
      greatest(started_at, to_utc_timestamp(local_day, zone)),
      least(ended_at, to_utc_timestamp(date_add(local_day, 1), zone))
    ) AS minutes
  FROM outages
  LATERAL VIEW explode(sequence(
    to_date(from_utc_timestamp(started_at, zone)),
    to_date(from_utc_timestamp(ended_at, zone))
  )) AS local_day
)
SELECT outage_id, local_day, minutes
FROM pieces
WHERE minutes > 0
