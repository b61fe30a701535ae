from pyspark.sql import functions as F

invited = F.col("c.referred_by") == F.col("r.customer_id")

result = (
    customers.alias("c")
    .join(customers.alias("r"), invited, "left")
    .select("c.customer_id", "c.name", F.col("r.name").alias("referrer"))
)
