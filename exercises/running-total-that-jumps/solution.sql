SELECT
  order_id, line_no, code, quantity,
  sum(quantity) OVER (
    PARTITION BY code ORDER BY ordered_on, order_id, line_no ROWS UNBOUNDED PRECEDING
  ) AS units_so_far
FROM order_lines
