WITH totals AS (
  SELECT region, status, sum(amount) AS total FROM orders GROUP BY ALL
), regions AS (
  SELECT region, sum(total) AS region_total, max(total) AS top, collect_list(struct(status, total)) AS parts
  FROM totals
  GROUP BY region
)
SELECT region, part.status, part.total, region_total, top - part.total AS behind_top
FROM regions
LATERAL VIEW explode(parts) AS part
WHERE part.status != 'cancelled'
