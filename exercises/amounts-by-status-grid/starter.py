from pyspark.sql import functions as F

# One row for each region, and one column for each of the three statuses.
result = orders
