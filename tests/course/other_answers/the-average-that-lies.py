from pyspark.sql import functions as F

result = (
    rides.dropna(subset="km")
    .groupBy("station_id")
    .agg(
        F.sum("minutes").alias("total_minutes"),
        (F.avg("km") / F.avg(F.col("minutes") / 60)).alias("kmh"),
    )
    .where("total_minutes > 29")
)
