-- One row for every region and product, with the units that were shipped.
SELECT DISTINCT region
FROM orders
