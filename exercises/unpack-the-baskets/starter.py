from pyspark.sql import functions as F

# Give each entry a numbered row, then split it.
result = baskets
