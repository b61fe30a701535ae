-- Look up each customer's referred_by in the same table.
SELECT customer_id, name
FROM customers
