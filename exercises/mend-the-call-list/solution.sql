SELECT
  order_id,
  amount AS order_value,
  CASE WHEN region IS NULL THEN 'head office' ELSE region END AS desk
FROM orders
WHERE (status IS NULL OR status != 'cancelled')
  AND (amount >= 150 OR discount IS NULL)
