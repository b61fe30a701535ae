-- Shape the columns, then drop the bad rows and the copies.
SELECT *
FROM clicks
