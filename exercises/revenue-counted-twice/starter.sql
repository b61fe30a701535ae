SELECT region, sum(amount) AS revenue, sum(quantity) AS items
FROM orders
JOIN order_lines USING (order_id)
WHERE status = 'shipped'
GROUP BY region
