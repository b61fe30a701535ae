from pyspark.sql import functions as F

unique = clicks.distinct()
total = unique.count()

result = (
    unique.groupBy("visitor")
    .agg(F.count("*").alias("row_count"))
    .filter(F.col("row_count") * 10 > total)
    .withColumn("share", F.col("row_count") / total)
    .orderBy(F.desc("row_count"))
)
