from pyspark.sql import functions as F

result = (
    rides.filter(F.col("rider") == "member")
    .filter(F.col("km") > 0)
    .withColumn("pace", F.col("minutes") / F.col("km"))
    .select("ride_id", "pace")
)
