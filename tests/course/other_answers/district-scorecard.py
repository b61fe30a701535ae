from pyspark.sql import Window
from pyspark.sql import functions as F

result = (
    rides.join(stations, "station_id")
    .withColumn("here", F.count("*").over(Window.partitionBy("station_id")))
    .groupBy("district")
    .agg(
        F.size(F.collect_set("station_id")).alias("stations_used"),
        F.count("ride_id").alias("rides"),
        F.max("here").alias("rides_at_busiest"),
        F.avg("minutes").alias("avg_minutes"),
    )
)
