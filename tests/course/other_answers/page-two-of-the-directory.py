from pyspark.sql import functions as F

in_order = customers.sort(F.isnull("region"), "region", "name", -F.col("customer_id"))
result = in_order.limit(6).offset(3).drop("referred_by")
