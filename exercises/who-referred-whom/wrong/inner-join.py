from pyspark.sql import functions as F

result = (
    customers.alias("c")
    .join(customers.alias("r"), F.col("c.referred_by") == F.col("r.customer_id"))
    .select("c.customer_id", "c.name", F.col("r.name").alias("referrer"))
)
