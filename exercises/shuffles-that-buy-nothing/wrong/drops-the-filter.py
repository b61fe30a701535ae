from pyspark.sql import functions as F

result = orders.groupBy("status").agg(
    F.count("*").alias("orders"), F.sum("discount").alias("given_away")
)
