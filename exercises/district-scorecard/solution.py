from pyspark.sql import functions as F

per_station = rides.groupBy("station_id").agg(
    F.count("*").alias("rides"), F.sum("minutes").alias("minutes")
)

result = (
    per_station.join(stations, "station_id")
    .groupBy("district")
    .agg(
        F.count("*").alias("stations_used"),
        F.sum("rides").alias("rides"),
        F.max("rides").alias("rides_at_busiest"),
        (F.sum("minutes") / F.sum("rides")).alias("avg_minutes"),
    )
)
