from pyspark.sql import functions as F

no_discount = F.lit(None).cast("decimal(10,2)")
result = phone_orders.withColumn("discount", no_discount).select(orders.columns).unionAll(orders)
