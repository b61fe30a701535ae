from pyspark.sql import functions as F

figures = [F.count("*").alias("order_count"), F.sum("amount").alias("total_amount")]

details = orders.groupBy("region", "status").agg(*figures)
regions = orders.groupBy("region").agg(*figures).withColumn("status", F.lit("all"))
overall = (
    orders.agg(*figures)
    .filter(F.col("order_count") > 0)
    .withColumns({"region": F.lit("all"), "status": F.lit("all")})
)

# unionByName stacks the rows of two tables.
result = details.unionByName(regions).unionByName(overall)
