from pyspark.sql import functions as F

result = (
    stations.join(rides, "station_id", "left")
    .groupBy("district")
    .agg(F.sum("minutes").alias("minutes"))
)
