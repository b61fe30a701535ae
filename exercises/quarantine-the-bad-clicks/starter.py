from pyspark.sql import functions as F

# Give each row its reason, and keep the rows that have one.
result = clicks
