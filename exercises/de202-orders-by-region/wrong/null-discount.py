from pyspark.sql import functions as F

result = (
    orders.filter(F.col("status") == "shipped")
    .withColumn("net_amount", F.col("amount") - F.col("discount"))
    .groupBy("region")
    .agg(F.count("*").alias("order_count"), F.sum("net_amount").alias("total_net_amount"))
)
