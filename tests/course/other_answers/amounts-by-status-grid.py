from pyspark.sql import functions as F

cells = [
    F.sum(F.when(F.col("status") == status, F.col("amount")).otherwise(0)).alias(status)
    for status in ("returned", "pending", "shipped")
]
result = orders.groupBy("region").agg(*cells)
