from pyspark.sql import functions as F

result = (
    customers.alias("c")
    .join(customers.alias("r"), F.col("c.customer_id") == F.col("r.referred_by"), "left")
    .select("c.customer_id", "c.name", F.col("r.name").alias("referrer"))
)
