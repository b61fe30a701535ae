from pyspark.sql import functions as F

result = (
    orders.filter(F.col("discount") > 0)
    .groupBy("status")
    .agg(F.count("*").alias("orders"), F.sum("discount").alias("given_away"))
)
