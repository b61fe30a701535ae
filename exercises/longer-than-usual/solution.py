from pyspark.sql import functions as F

located = rides.join(F.broadcast(stations), "station_id")
usual = located.groupBy("district").agg(F.avg("minutes").alias("usual_minutes"))

result = (
    located.join(F.broadcast(usual), "district")
    .filter(F.col("minutes") > F.col("usual_minutes"))
    .select("ride_id", "district", "minutes", "usual_minutes")
)
