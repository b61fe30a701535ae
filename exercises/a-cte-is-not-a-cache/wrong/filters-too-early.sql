WITH totals AS (
  SELECT region, status, sum(amount) AS total FROM orders GROUP BY region, status
)
SELECT
  *,
  sum(total) OVER (PARTITION BY region) AS region_total,
  max(total) OVER (PARTITION BY region) - total AS behind_top
FROM totals
WHERE status <> 'cancelled'
