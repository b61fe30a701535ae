SELECT
  delivery_id,
  coalesce(
    try_to_date(arrived, 'yyyy-MM-dd'),
    try_to_date(arrived, 'd/M/yyyy'),
    try_to_date(arrived, 'd MMM yyyy')
  ) AS arrived_on,
  datediff(arrived_on, sent_on) AS days_taken
FROM deliveries
