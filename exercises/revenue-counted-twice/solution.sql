WITH per_order AS (
  SELECT order_id, sum(quantity) AS items FROM order_lines GROUP BY order_id
)
SELECT region, sum(amount) AS revenue, coalesce(sum(items), 0) AS items
FROM orders
LEFT JOIN per_order USING (order_id)
WHERE status = 'shipped'
GROUP BY region
