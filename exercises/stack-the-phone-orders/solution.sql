SELECT order_id, region, status, amount, discount FROM orders
UNION ALL
SELECT order_id, region, status, amount, NULL AS discount FROM phone_orders
