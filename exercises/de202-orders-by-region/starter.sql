-- Keep the shipped orders, then total their net amounts by region.
SELECT *
FROM orders
