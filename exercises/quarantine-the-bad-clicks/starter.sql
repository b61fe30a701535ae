-- Give each row its reason, and keep the rows that have one.
SELECT *
FROM clicks
