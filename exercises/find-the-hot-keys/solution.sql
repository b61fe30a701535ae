WITH keys AS (
  SELECT visitor, count(*) AS row_count, (SELECT count(*) FROM clicks) AS total
  FROM clicks
  GROUP BY visitor
)
SELECT visitor, row_count, row_count / total AS share
FROM keys
WHERE row_count * 10 > total
ORDER BY row_count DESC
