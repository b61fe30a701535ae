from pyspark.sql import functions as F

result = (
    orders.withColumn("net_amount", F.col("amount") - F.coalesce("discount", F.lit(0)))
    .groupBy("region")
    .agg(F.count("*").alias("order_count"), F.sum("net_amount").alias("total_net_amount"))
)
