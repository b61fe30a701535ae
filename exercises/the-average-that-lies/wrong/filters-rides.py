from pyspark.sql import functions as F

result = (
    rides.filter(F.col("km").isNotNull() & (F.col("minutes") >= 30))
    .groupBy("station_id")
    .agg(F.sum("minutes").alias("total_minutes"), F.sum("km").alias("total_km"))
    .selectExpr("station_id", "total_minutes", "total_km / total_minutes * 60 AS kmh")
)
