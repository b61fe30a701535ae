SELECT
  region,
  coalesce(shipped, 0) AS shipped,
  coalesce(pending, 0) AS pending,
  coalesce(returned, 0) AS returned
FROM orders
PIVOT (sum(amount) FOR status IN ('shipped', 'pending', 'returned'))
