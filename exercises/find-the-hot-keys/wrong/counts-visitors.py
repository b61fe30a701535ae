from pyspark.sql import functions as F

total = clicks.count()

result = (
    clicks.groupBy("visitor")
    .agg(F.count("visitor").alias("row_count"))
    .filter(F.col("row_count") * 10 > total)
    .withColumn("share", F.col("row_count") / total)
    .orderBy(F.desc("row_count"))
)
