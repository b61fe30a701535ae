WITH typed AS (
  SELECT
    click_id,
    visitor,
    lower(trim(substring_index(page, '?', 1))) AS path,
    clicked_at,
    try_cast(load_ms AS int) AS ms
  FROM clicks
)
SELECT DISTINCT click_id, visitor, path, clicked_at, CASE WHEN ms >= 0 THEN ms END AS load_ms
FROM typed
WHERE clicked_at IS NOT NULL AND path != '' AND visitor IS DISTINCT FROM 'crawler'
