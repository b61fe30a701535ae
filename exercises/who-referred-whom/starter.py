from pyspark.sql import functions as F

# Look up each customer's referred_by in the same table.
result = customers.select("customer_id", "name")
