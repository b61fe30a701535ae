from pyspark.sql import functions as F

everyone = rides.groupBy("station_id").agg(F.count("*").alias("rides"))
members = (
    rides.filter(F.col("rider") == "member")
    .groupBy("station_id")
    .agg(F.count("*").alias("member_rides"))
)
result = everyone.join(members, "station_id", "left").fillna(0, "member_rides")
