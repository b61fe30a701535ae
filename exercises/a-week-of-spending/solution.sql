SELECT
  order_id, line_no, customer_id,
  sum(quantity * unit_price) OVER (
    PARTITION BY customer_id ORDER BY ordered_on
    RANGE BETWEEN INTERVAL 6 DAYS PRECEDING AND CURRENT ROW
  ) AS week_spend
FROM order_lines
WHERE customer_id IS NOT NULL
