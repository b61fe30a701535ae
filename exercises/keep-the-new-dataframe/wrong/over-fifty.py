from pyspark.sql import functions as F

result = (
    orders.filter(F.col("status") == "pending")
    .filter(F.col("amount") > 50)
    .withColumn("deposit", F.round(F.col("amount") / 10, 2))
    .select("order_id", "amount", "deposit")
)
