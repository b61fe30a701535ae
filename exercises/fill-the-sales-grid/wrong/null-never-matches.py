from pyspark.sql import functions as F

grid = orders.select("region").distinct().crossJoin(products.select("code").distinct())
sold = (
    orders.filter(F.col("status") == "shipped")
    .join(order_lines, "order_id")
    .groupBy("region", "code")
    .agg(F.sum("quantity").alias("units"))
)
result = grid.join(sold, ["region", "code"], "left").fillna(0, "units")
