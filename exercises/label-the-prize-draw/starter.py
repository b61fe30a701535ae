from pyspark.sql import functions as F

buyers = order_lines.select("customer_id")
referrers = customers.select(F.col("referred_by").alias("customer_id"))
voucher_lines = order_lines.filter(F.col("code") == "voucher")

result = (
    buyers.union(referrers)
    .dropna()
    .subtract(voucher_lines.select("customer_id"))
    .sample(fraction=0.5, seed=9)
    .orderBy("customer_id")
)
