from pyspark.sql import functions as F

per_order = order_lines.groupBy("order_id").agg(F.sum("quantity").alias("items"))

result = (
    orders.filter(F.col("status") == "shipped")
    .join(per_order, "order_id")
    .groupBy("region")
    .agg(F.sum("amount").alias("revenue"), F.sum("items").alias("items"))
)
