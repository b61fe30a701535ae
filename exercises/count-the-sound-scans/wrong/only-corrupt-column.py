from pyspark.sql import functions as F

scans = spark.read.json(
    "scans.json", schema="parcel string, depot string, kg double, _corrupt_record string"
)

result = (
    scans.filter(F.col("_corrupt_record").isNull())
    .groupBy("depot")
    .agg(F.count("*").alias("scans"))
)
