from pyspark.sql import functions as F

result = (
    rides.filter(F.col("rider") == "casual")
    .groupBy("station_id")
    .agg((100 + 20 * F.sum("minutes")).alias("takings"))
    .filter(F.col("takings") >= 1000)
    .join(stations, "station_id")
    .select("station_id", "name", "takings")
)
