WITH typed AS (
  SELECT visitor, click_id, clicked_at, lower(trim(substring_index(page, '?', 1))) AS path
  FROM clicks
), usable AS (
  SELECT /*+ REPARTITION(visitor) */ *
  FROM typed
  WHERE clicked_at IS NOT NULL AND path != '' AND visitor != 'crawler'
), silver AS (
  SELECT DISTINCT * FROM usable
), marked AS (
  SELECT
    *,
    clicked_at - lag(clicked_at) OVER (PARTITION BY visitor ORDER BY clicked_at, click_id)
      > INTERVAL 30 MINUTES AS is_new
  FROM silver
), numbered AS (
  SELECT *, count_if(is_new) OVER (PARTITION BY visitor ORDER BY clicked_at, click_id) AS visit
  FROM marked
), visits AS (
  SELECT min_by(path, struct(clicked_at, click_id)) AS path, count(*) AS clicks
  FROM numbered
  GROUP BY visitor, visit
)
SELECT /*+ BROADCAST(pages) */
  coalesce(section, 'other') AS section,
  count(*) AS visits,
  count_if(clicks = 1) AS bounces,
  sum(clicks) AS clicks
FROM visits
LEFT JOIN pages USING (path)
GROUP BY coalesce(section, 'other')
