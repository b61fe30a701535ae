-- Give each entry a numbered row, then split it.
SELECT *
FROM baskets
