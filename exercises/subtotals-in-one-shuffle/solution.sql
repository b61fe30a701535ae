SELECT
  CASE WHEN grouping(region) = 1 THEN 'all' ELSE region END AS region,
  CASE WHEN grouping(status) = 1 THEN 'all' ELSE status END AS status,
  count(*) AS order_count,
  sum(amount) AS total_amount
FROM orders
GROUP BY ROLLUP (region, status)
