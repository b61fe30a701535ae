SELECT
  id AS event_id,
  get(split(full_name, ' '), 0) AS first_name,
  get(split(full_name, ' '), 1) AS last_name,
  action,
  try_cast(quantity AS INT) AS quantity,
  tag
FROM shop.bronze.events
LATERAL VIEW OUTER explode(split(tags, '[|]')) AS tag
WHERE is_test IS NOT TRUE
