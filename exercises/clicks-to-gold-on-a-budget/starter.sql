WITH silver AS (
  -- One row for each usable click.
  SELECT * FROM clicks
), visits AS (
  -- One row for each visit: where it landed, and its clicks.
  SELECT * FROM silver
)
-- One row for each section.
SELECT * FROM visits
