WITH priced AS (
  SELECT
    line_id,
    CAST(packs AS BIGINT) * pack_size AS items,
    CAST(
      try_cast(pack_price AS DECIMAL(8, 4)) * packs * (100 - coalesce(percent_off, 0)) / 100
      AS DECIMAL(14, 2)
    ) AS total
  FROM invoice_lines
)
SELECT line_id, items, total, CAST(try_divide(total, items) AS DECIMAL(14, 2)) AS item_price
FROM priced
