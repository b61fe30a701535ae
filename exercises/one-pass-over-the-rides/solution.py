from pyspark.sql import functions as F

result = rides.groupBy("station_id").agg(
    F.count("*").alias("rides"),
    F.count_if(F.col("rider") == "member").alias("member_rides"),
)
