from pyspark.sql import functions as F

statuses = ["shipped", "pending", "returned"]

result = (
    orders.filter(F.col("status").isin(statuses))
    .groupBy("region")
    .pivot("status", statuses)
    .sum("amount")
    .fillna(0)
)
