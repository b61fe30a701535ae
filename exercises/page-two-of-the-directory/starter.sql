-- Sort the directory, then cut out its second page.
SELECT customer_id, name, region
FROM customers
