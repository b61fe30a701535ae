from pyspark.sql import functions as F

result = (
    rides.filter(F.col("rider") == "casual")
    .withColumn("fare", 100 + 20 * F.col("minutes"))
    .filter(F.col("fare") >= 1000)
    .groupBy("station_id")
    .agg(F.sum("fare").alias("takings"))
    .join(stations, "station_id")
    .select("station_id", "name", "takings")
)
