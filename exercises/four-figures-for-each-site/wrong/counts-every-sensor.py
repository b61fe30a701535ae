from pyspark.sql import functions as F

result = readings.groupBy("site").agg(
    F.count("*").alias("readings"),
    F.count("status").alias("checked"),
    F.count("sensor").alias("sensors"),
    F.max("taken_at").alias("last_seen"),
)
