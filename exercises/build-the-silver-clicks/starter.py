from pyspark.sql import functions as F

# Shape the columns, then drop the bad rows and the copies.
result = clicks
