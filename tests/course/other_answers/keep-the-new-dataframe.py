from pyspark.sql import functions as F

result = orders.where("amount >= 50 AND status = 'pending'").select(
    F.round(F.col("amount") * 0.1, 2).alias("deposit"), "amount", "order_id"
)
