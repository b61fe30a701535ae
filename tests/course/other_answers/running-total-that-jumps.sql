SELECT a.order_id, a.line_no, a.code, a.quantity, sum(b.quantity) AS units_so_far
FROM order_lines a
JOIN order_lines b ON a.code = b.code
  AND (b.ordered_on, b.order_id, b.line_no) <= (a.ordered_on, a.order_id, a.line_no)
GROUP BY ALL
