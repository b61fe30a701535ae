from pyspark.sql import functions as F

# Sort the directory, then cut out its second page.
result = customers.select("customer_id", "name", "region")
