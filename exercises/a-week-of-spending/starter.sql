SELECT a.order_id, a.line_no, a.customer_id, sum(b.quantity * b.unit_price) AS week_spend
FROM order_lines AS a
JOIN order_lines AS b
  ON a.customer_id = b.customer_id AND datediff(a.ordered_on, b.ordered_on) BETWEEN 0 AND 6
GROUP BY a.order_id, a.line_no, a.customer_id
