from pyspark.sql import functions as F

given = F.when(F.col("discount") > 0, F.col("discount"))
totals = orders.groupBy("status").agg(
    F.count(given).alias("orders"), F.sum(given).alias("given_away")
)
result = totals.where("orders > 0")
