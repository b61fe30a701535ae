from pyspark.sql import functions as F

levels = F.expr(
    "inline(array(struct(region AS r, status AS s), struct(region AS r, 'all' AS s), struct('all' AS r, 'all' AS s)))"
)
result = (
    orders.select("amount", levels)
    .groupBy(F.col("r").alias("region"), F.col("s").alias("status"))
    .agg(F.count("*").alias("order_count"), F.sum("amount").alias("total_amount"))
)
