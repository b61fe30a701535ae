from pyspark.sql import functions as F

result = orders.unionByName(phone_orders.withColumn("discount", F.lit(0)))
