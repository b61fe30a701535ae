from pyspark.sql import functions as F

located = rides.join(stations, "station_id")
usual = located.groupBy("district").agg(F.avg("minutes").alias("usual_minutes"))

result = (
    located.join(usual, "district")
    .filter(F.col("minutes") > F.col("usual_minutes"))
    .select("ride_id", "district", "minutes", "usual_minutes")
)
