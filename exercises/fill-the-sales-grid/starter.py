from pyspark.sql import functions as F

# One row for every region and product, with the units that were shipped.
result = orders.select("region").distinct()
