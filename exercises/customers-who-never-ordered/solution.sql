SELECT customer_id, name
FROM customers
ANTI JOIN order_lines USING (customer_id)
