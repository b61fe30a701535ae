from pyspark.sql import functions as F

per_order = order_lines.groupBy("order_id").agg(F.sum("quantity").alias("items"))

result = (
    orders.filter(F.col("status") == "shipped")
    .join(per_order, "order_id", "left")
    .groupBy("region")
    .agg(F.sum("amount").alias("revenue"), F.coalesce(F.sum("items"), F.lit(0)).alias("items"))
)
