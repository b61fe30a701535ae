from pyspark.sql import functions as F

result = (
    rides.filter(F.col("rider") == "member")
    .groupBy("station_id")
    .agg(F.count("*").alias("rides"), F.count("*").alias("member_rides"))
)
