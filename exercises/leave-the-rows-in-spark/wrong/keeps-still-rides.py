from pyspark.sql import functions as F

result = (
    rides.filter(F.col("rider") == "member")
    .withColumn("pace", F.try_divide("minutes", "km"))
    .select("ride_id", "pace")
)
