from pyspark.sql import functions as F

scans = spark.read.json(
    "scans.json", schema="parcel string, depot string, kg string", mode="DROPMALFORMED"
)
is_sound = F.col("kg").isNull() | F.col("kg").try_cast("double").isNotNull()

result = scans.filter(is_sound).groupBy("depot").agg(F.count("*").alias("scans"))
