from pyspark.sql import functions as F

result = (
    orders.rollup("region", "status")
    .agg(F.count("*").alias("order_count"), F.sum("amount").alias("total_amount"))
    .fillna("all")
)
