from pyspark.sql import functions as F

# Parse each payload, then total its items without leaving the row.
result = checkouts
