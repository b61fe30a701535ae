from pyspark.sql import functions as F

result = orders
result.filter(F.col("status") == "pending")
result.filter(F.col("amount") >= 50)
result.withColumn("deposit", F.round(F.col("amount") / 10, 2))
result.select("order_id", "amount", "deposit")
