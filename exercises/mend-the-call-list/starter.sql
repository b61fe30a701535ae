SELECT
  order_id,
  amount,
  CASE WHEN region IS NULL THEN 'head office' ELSE 'region' END AS desk
FROM orders
WHERE status != 'cancelled'
  AND amount >= 150 OR discount = NULL
