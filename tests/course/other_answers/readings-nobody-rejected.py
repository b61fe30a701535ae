result = (
    readings.select("reading_id", "sensor", "status")
    .where(~readings.status.eqNullSafe("fault"))
    .where("status IS DISTINCT FROM 'test'")
)
