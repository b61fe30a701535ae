SELECT
  visitor,
  size(collect_set(page)) AS pages,
  percentile(ms, 0.5) FILTER (WHERE ms >= 0) AS median_ms
FROM (SELECT *, try_cast(load_ms AS double) AS ms FROM clicks)
GROUP BY visitor
HAVING visitor IS NOT NULL
