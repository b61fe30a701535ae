from pyspark.sql import functions as F

result = (
    rides.join(stations, "station_id", "left")
    .groupBy("district")
    .agg(F.sum("minutes").alias("minutes"))
)
