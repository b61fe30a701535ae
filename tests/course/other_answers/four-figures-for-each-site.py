from pyspark.sql import functions as F

per_sensor = readings.groupBy("site", "sensor").agg(
    F.sum(F.lit(1)).alias("n"),
    F.sum(F.col("status").isNotNull().cast("int")).alias("checked"),
    F.max("taken_at").alias("seen"),
)
result = per_sensor.groupBy("site").agg(
    F.sum("n").alias("readings"),
    F.sum("checked").alias("checked"),
    F.count("*").alias("sensors"),
    F.max("seen").alias("last_seen"),
)
