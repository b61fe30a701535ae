from pyspark.sql import functions as F

result = (
    rides.filter(F.col("rider") == "casual")
    .withColumn("fare", 100 + 20 * F.col("minutes"))
    .join(stations, "station_id")
    .groupBy("name")
    .agg(F.min("station_id").alias("station_id"), F.sum("fare").alias("takings"))
    .filter(F.col("takings") >= 1000)
)
