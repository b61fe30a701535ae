-- Drop the test rows, split the names, fix quantity, and give each tag a row.
SELECT *
FROM shop.bronze.events
