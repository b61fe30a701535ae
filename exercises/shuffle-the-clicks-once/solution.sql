WITH people AS (
  SELECT /*+ REPARTITION(visitor) */ visitor, click_id
  FROM clicks
  WHERE visitor != 'crawler'
), unique_clicks AS (
  SELECT DISTINCT visitor, click_id FROM people
)
SELECT visitor, click_id, row_number() OVER (PARTITION BY visitor ORDER BY click_id) AS nth
FROM unique_clicks
