SELECT
  CAST(order_id AS STRING) AS order_id,
  region,
  amount AS gross_amount,
  'EUR' AS currency,
  CASE
    WHEN amount >= 200 THEN 'large'
    WHEN amount >= 50 THEN 'medium'
    WHEN amount IS NOT NULL THEN 'small'
    ELSE 'unknown'
  END AS size
FROM orders
