-- Count the rows of each key, and keep the hot ones.
SELECT *
FROM clicks
