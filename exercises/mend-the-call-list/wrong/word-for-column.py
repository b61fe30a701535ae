from pyspark.sql import functions as F

is_live = F.col("status").isNull() | (F.col("status") != "cancelled")
is_large = F.col("amount") >= 150
no_discount = F.col("discount").isNull()
no_region = F.col("region").isNull()
desk = F.when(no_region, "head office").otherwise("region")

result = (
    orders.filter(is_live & (is_large | no_discount))
    .withColumn("desk", desk)
    .withColumnRenamed("amount", "order_value")
    .drop("region", "status", "discount")
)
