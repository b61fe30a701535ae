from pyspark.sql import functions as F

with_lines = customers.join(order_lines, "customer_id", "left")
result = with_lines.where(F.col("order_id").isNull()).select("name", "customer_id")
