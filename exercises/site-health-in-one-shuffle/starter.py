from pyspark.sql import functions as F

# Add the other three figures, and get down to one shuffle.
result = readings.groupBy("site").agg(F.count_distinct("sensor").alias("sensors"))
