from pyspark.sql import functions as F

ms = F.col("load_ms").try_cast("double")

result = (
    clicks.filter(F.col("visitor").isNotNull())
    .groupBy("visitor")
    .agg(
        F.count_distinct("page").alias("pages"),
        F.percentile_approx(F.when(ms >= 0, ms), 0.5).alias("median_ms"),
    )
)
