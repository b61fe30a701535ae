WITH gaps AS (
  SELECT *, clicked_at - lag(clicked_at) OVER (PARTITION BY visitor ORDER BY clicked_at) AS gap
  FROM clicks
  WHERE visitor IS NOT NULL
), numbered AS (
  SELECT
    *,
    sum(CASE WHEN gap <= INTERVAL 30 MINUTES THEN 0 ELSE 1 END)
      OVER (PARTITION BY visitor ORDER BY clicked_at) AS visit_no
  FROM gaps
)
SELECT visitor, visit_no, min(clicked_at) AS started_at, count(*) AS clicks
FROM numbered
GROUP BY visitor, visit_no
