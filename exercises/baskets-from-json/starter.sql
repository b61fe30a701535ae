-- Parse each payload, then total its items without leaving the row.
SELECT *
FROM checkouts
