from pyspark.sql import functions as F

zeros = orders.crossJoin(products).select("region", "code", F.lit(0).alias("quantity"))
sales = (
    order_lines.join(products, "code", "semi")
    .join(orders.where("status = 'shipped'"), "order_id")
    .select("region", "code", "quantity")
)
result = zeros.union(sales).groupBy("region", "code").agg(F.sum("quantity").alias("units"))
