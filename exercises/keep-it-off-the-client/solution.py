from pyspark.sql import functions as F

ms = F.col("load_ms").try_cast("double")

result = (
    clicks.filter(F.col("visitor").isNotNull())
    .groupBy("visitor")
    .agg(
        F.count_distinct("page").alias("pages"),
        F.median(F.when(ms >= 0, ms)).alias("median_ms"),
    )
)
