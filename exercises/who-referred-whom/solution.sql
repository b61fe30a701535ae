SELECT c.customer_id, c.name, r.name AS referrer
FROM customers AS c
LEFT JOIN customers AS r ON c.referred_by = r.customer_id
