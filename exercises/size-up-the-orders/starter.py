from pyspark.sql import functions as F

# Cast, rename, add two columns, and drop the rest.
result = orders
