from pyspark.sql import functions as F

statuses = ["shipped", "pending", "returned"]

result = orders.groupBy("region").pivot("status", statuses).agg(F.sum("amount")).fillna(0)
