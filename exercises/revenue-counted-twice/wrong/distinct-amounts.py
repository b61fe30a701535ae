from pyspark.sql import functions as F

result = (
    orders.filter(F.col("status") == "shipped")
    .join(order_lines, "order_id", "left")
    .groupBy("region")
    .agg(
        F.sum_distinct("amount").alias("revenue"),
        F.coalesce(F.sum("quantity"), F.lit(0)).alias("items"),
    )
)
