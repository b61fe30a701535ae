WITH totals AS (
  SELECT region, status, sum(amount) AS total FROM orders GROUP BY region, status
), compared AS (
  SELECT
    *,
    sum(total) OVER (PARTITION BY region) AS region_total,
    max(total) OVER (PARTITION BY region) - total AS behind_top
  FROM totals
)
SELECT * FROM compared WHERE status <> 'cancelled'
