SELECT
  region,
  count(*) AS order_count,
  sum(amount - coalesce(discount, 0)) AS total_net_amount
FROM orders
WHERE status = 'shipped'
GROUP BY region
