from pyspark.sql import functions as F

result = (
    rides.distinct()
    .where(F.col("km") > 0)
    .select("station_id", "minutes")
    .join(stations, "station_id")
    .groupBy("district")
    .agg(F.sum("minutes").alias("minutes"))
    .withColumn("hours", F.col("minutes") / 60)
    .filter(F.col("hours") >= 0.5)
    .select(F.max("hours"), F.avg("hours"))
)
