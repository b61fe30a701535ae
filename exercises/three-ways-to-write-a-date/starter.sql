SELECT
  delivery_id,
  coalesce(
    try_to_date(arrived, 'yyyy-MM-dd'),
    try_to_date(arrived, 'dd/mm/yyyy'),
    try_to_date(arrived, 'dd MMM yyyy')
  ) AS arrived_on,
  datediff(sent_on, arrived_on) AS days_taken
FROM deliveries
