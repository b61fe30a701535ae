from pyspark.sql import functions as F

good = F.col("status").isNull() | (F.col("status") == "ok")

result = readings.filter(good).select("reading_id", "sensor", "status")
