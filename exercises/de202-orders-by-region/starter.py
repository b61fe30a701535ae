from pyspark.sql import functions as F

# Keep the shipped orders, add net_amount, then total them by region.
result = orders
