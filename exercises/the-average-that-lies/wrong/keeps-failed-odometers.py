from pyspark.sql import functions as F

result = (
    rides.groupBy("station_id")
    .agg(F.sum("minutes").alias("total_minutes"), F.sum("km").alias("total_km"))
    .filter(F.col("total_minutes") >= 30)
    .selectExpr("station_id", "total_minutes", "total_km / total_minutes * 60 AS kmh")
)
