from pyspark.sql import functions as F

result = (
    rides.filter(F.col("rider") == "casual")
    .withColumn("fare", 100 + 20 * F.col("minutes"))
    .groupBy("station_id")
    .agg(F.sum("fare").alias("takings"))
    .filter(F.col("takings") >= 1000)
    .join(stations, "station_id")
    .select("station_id", "name", "takings")
)
