from pyspark.sql import functions as F

result = (
    rides.filter(F.col("rider") == "member")
    .filter(F.col("km") > 0)
    .withColumn("pace", F.try_divide("km", "minutes"))
    .select("ride_id", "pace")
)
