SELECT * FROM orders
UNION
SELECT *, NULL AS discount FROM phone_orders
