from pyspark.sql import functions as F

result = (
    orders.filter(F.col("status") == "shipped")
    .join(order_lines, "order_id")
    .join(products, "code", "semi")
    .groupBy("region", "code")
    .agg(F.sum("quantity").alias("units"))
)
