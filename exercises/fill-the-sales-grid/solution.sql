WITH sold AS (
  SELECT region, code, sum(quantity) AS units
  FROM orders
  JOIN order_lines USING (order_id)
  WHERE status = 'shipped'
  GROUP BY region, code
)
SELECT r.region, p.code, coalesce(s.units, 0) AS units
FROM (SELECT DISTINCT region FROM orders) AS r
CROSS JOIN (SELECT DISTINCT code FROM products) AS p
LEFT JOIN sold AS s ON r.region <=> s.region AND p.code = s.code
