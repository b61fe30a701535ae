SELECT customer_id, name, region
FROM customers
ORDER BY region NULLS LAST, name, customer_id DESC
LIMIT 3 OFFSET 3
