-- Turn every kind of missing temperature into null, then add the verdict.
SELECT reading_id, celsius
FROM readings
