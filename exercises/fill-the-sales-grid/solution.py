from pyspark.sql import functions as F

regions = orders.select("region").distinct()
codes = products.select("code").distinct()
grid = regions.crossJoin(F.broadcast(codes))

sold = (
    orders.filter(F.col("status") == "shipped")
    .join(order_lines, "order_id")
    .groupBy("region", "code")
    .agg(F.sum("quantity").alias("units"))
)

same_pair = F.col("g.region").eqNullSafe(F.col("s.region")) & (F.col("g.code") == F.col("s.code"))
result = (
    grid.alias("g")
    .join(sold.alias("s"), same_pair, "left")
    .select("g.region", "g.code", F.coalesce("units", F.lit(0)).alias("units"))
)
