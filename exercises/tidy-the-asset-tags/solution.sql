WITH tidied AS (
  SELECT asset_id, upper(trim(typed)) AS text FROM assets
)
SELECT
  asset_id,
  CASE WHEN text RLIKE '^[A-Z]{3}[-_ ]?[0-9]{1,4}$'
    THEN concat(left(text, 3), '-', lpad(regexp_extract(text, '([0-9]+)', 1), 4, '0'))
  END AS tag
FROM tidied
