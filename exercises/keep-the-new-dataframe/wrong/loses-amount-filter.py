from pyspark.sql import functions as F

result = (
    orders.filter(F.col("status") == "pending")
    .withColumn("deposit", F.round(F.col("amount") / 10, 2))
    .select("order_id", "amount", "deposit")
)
