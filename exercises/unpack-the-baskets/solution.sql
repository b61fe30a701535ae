SELECT
  basket_id,
  position + 1 AS line_no,
  get(split(entry, '[*]'), 0) AS item,
  CASE
    WHEN size(split(entry, '[*]')) = 1 THEN 1
    ELSE try_cast(get(split(entry, '[*]'), 1) AS INT)
  END AS quantity
FROM baskets
LATERAL VIEW OUTER posexplode(array_remove(split(contents, '[|]'), '')) AS position, entry
