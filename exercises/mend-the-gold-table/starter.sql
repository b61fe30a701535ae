WITH by_page AS (
  SELECT path, count(*) AS clicks, count(DISTINCT visitor) AS visitors
  FROM silver_clicks
  GROUP BY path
)
SELECT section, sum(clicks) AS clicks, sum(visitors) AS visitors
FROM by_page
JOIN page_history USING (path)
GROUP BY section
