from pyspark.sql import functions as F

totals = orders.cube("region", "status").agg(
    F.count("*").alias("order_count"),
    F.sum("amount").alias("total_amount"),
    F.grouping("region").alias("all_regions"),
    F.grouping("status").alias("all_statuses"),
)

result = totals.select(
    F.when(F.col("all_regions") == 1, "all").otherwise(F.col("region")).alias("region"),
    F.when(F.col("all_statuses") == 1, "all").otherwise(F.col("status")).alias("status"),
    "order_count",
    "total_amount",
)
