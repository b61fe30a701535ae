from pyspark.sql import functions as F

result = orders.union(phone_orders.withColumn("discount", F.lit(None)))
