from pyspark.sql import functions as F

result = (
    orders.filter(F.col("status") == "shipped")
    .join(order_lines, "order_id")
    .groupBy("region")
    .agg(F.sum("amount").alias("revenue"), F.sum("quantity").alias("items"))
)
