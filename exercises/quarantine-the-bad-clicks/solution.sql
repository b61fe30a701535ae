WITH judged AS (
  SELECT
    click_id,
    CASE
      WHEN clicked_at IS NULL THEN 'no_time'
      WHEN page IS NULL OR trim(substring_index(page, '?', 1)) = '' THEN 'no_page'
      WHEN visitor = 'crawler' THEN 'robot'
    END AS reason
  FROM clicks
)
SELECT click_id, reason
FROM judged
WHERE reason IS NOT NULL
