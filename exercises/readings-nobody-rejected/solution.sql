SELECT reading_id, sensor, status
FROM readings
WHERE status IS NULL OR status NOT IN ('fault', 'test')
