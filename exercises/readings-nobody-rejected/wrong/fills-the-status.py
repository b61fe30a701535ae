from pyspark.sql import functions as F

result = (
    readings.fillna({"status": "ok"})
    .filter(~F.col("status").isin("fault", "test"))
    .select("reading_id", "sensor", "status")
)
