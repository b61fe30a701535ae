from pyspark.sql import functions as F

result = (
    rides.filter(F.col("minutes") > 30)
    .withColumn("extra_minutes", F.col("minutes") - 30)
    .select("ride_id", "rider", "extra_minutes")
)
