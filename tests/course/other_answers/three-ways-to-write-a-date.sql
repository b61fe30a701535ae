WITH parsed AS (
  SELECT *, CASE
    WHEN contains(arrived, '/') THEN date(try_to_timestamp(arrived, 'd/M/y'))
    WHEN contains(arrived, ' ') THEN date(try_to_timestamp(arrived, 'd MMM y'))
    ELSE try_cast(arrived AS DATE)
  END AS arrived_on
  FROM deliveries
)
SELECT delivery_id, arrived_on, unix_date(arrived_on) - unix_date(sent_on) AS days_taken FROM parsed
