from pyspark.sql import functions as F

# Count the rows of each key, and keep the hot ones.
result = clicks
