from pyspark.sql import functions as F

scans = spark.read.json(
    "scans.json", schema="parcel string, depot string, kg double", mode="DROPMALFORMED"
)

result = scans.filter(F.col("kg").isNotNull()).groupBy("depot").agg(F.count("*").alias("scans"))
