WITH current_pages AS (
  SELECT path, max_by(section, version) AS section FROM page_history GROUP BY path
)
SELECT
  coalesce(section, 'other') AS section,
  count(*) AS clicks,
  count(DISTINCT visitor) AS visitors
FROM silver_clicks
LEFT JOIN current_pages USING (path)
GROUP BY coalesce(section, 'other')
