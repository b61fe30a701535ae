WITH salted_clicks AS (
  SELECT /*+ BROADCAST(hot_keys) */ click_id, visitor, click_id % coalesce(salts, 1) AS salt
  FROM clicks
  LEFT JOIN hot_keys USING (visitor)
), copied_visitors AS (
  SELECT /*+ BROADCAST(hot_keys) */
    visitor, segment, explode(sequence(0, coalesce(salts, 1) - 1)) AS salt
  FROM visitors
  LEFT JOIN hot_keys USING (visitor)
)
SELECT click_id, salt, segment
FROM salted_clicks
LEFT JOIN copied_visitors USING (visitor, salt)
