from pyspark.sql import functions as F

result = (
    rides.filter(F.col("minutes") >= 30)
    .groupBy("station_id")
    .agg(
        F.sum("minutes").alias("total_minutes"),
        F.avg(F.col("km") / F.col("minutes") * 60).alias("kmh"),
    )
)
