SELECT reading_id, sensor, status
FROM readings
WHERE status NOT IN ('fault', 'test')
