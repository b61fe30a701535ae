SELECT order_id, region, status, amount, discount FROM orders
UNION
SELECT order_id, region, status, amount, NULL AS discount FROM phone_orders
