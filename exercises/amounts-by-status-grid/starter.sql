-- One row for each region, and one column for each of the three statuses.
SELECT *
FROM orders
