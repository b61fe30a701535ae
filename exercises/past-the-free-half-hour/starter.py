from pyspark.sql import functions as F

# Keep the long rides, and work out extra_minutes.
result = rides
