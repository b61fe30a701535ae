from pyspark.sql import functions as F

result = (
    rides.filter(F.col("km").isNotNull())
    .groupBy("station_id")
    .agg(
        F.sum("minutes").alias("total_minutes"),
        F.avg(F.try_divide("km", "minutes") * 60).alias("kmh"),
    )
    .filter(F.col("total_minutes") >= 30)
)
