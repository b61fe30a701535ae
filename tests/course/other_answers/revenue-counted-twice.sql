SELECT region, sum(amount) AS revenue, sum(items) AS items
FROM (
  SELECT o.order_id, o.region, first(o.amount) AS amount, sum(nvl(l.quantity, 0)) AS items
  FROM orders o LEFT JOIN order_lines l ON o.order_id = l.order_id
  WHERE o.status = 'shipped'
  GROUP BY o.order_id, o.region
)
GROUP BY region
