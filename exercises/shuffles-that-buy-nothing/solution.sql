SELECT status, count(*) AS orders, sum(discount) AS given_away
FROM orders
WHERE discount > 0
GROUP BY status
