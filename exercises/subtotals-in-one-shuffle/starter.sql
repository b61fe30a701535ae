SELECT region, status, count(*) AS order_count, sum(amount) AS total_amount
FROM orders
GROUP BY region, status
UNION ALL
SELECT region, 'all', count(*), sum(amount)
FROM orders
GROUP BY region
UNION ALL
SELECT 'all', 'all', count(*), sum(amount)
FROM orders
HAVING count(*) > 0
