-- Cast, rename, add two columns, and drop the rest.
SELECT *
FROM orders
