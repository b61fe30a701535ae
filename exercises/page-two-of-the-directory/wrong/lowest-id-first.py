from pyspark.sql import functions as F

result = (
    customers.select("customer_id", "name", "region")
    .orderBy(F.col("region").asc_nulls_last(), "name", "customer_id")
    .offset(3)
    .limit(3)
)
