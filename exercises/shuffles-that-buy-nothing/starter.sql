WITH spread AS (
  SELECT /*+ REPARTITION(8) */ * FROM orders
), no_copies AS (
  SELECT DISTINCT * FROM spread
)
SELECT status, count(*) AS orders, sum(discount) AS given_away
FROM no_copies
WHERE discount > 0
GROUP BY status
ORDER BY status
