from pyspark.sql import functions as F

# Add the other three figures.
result = readings.groupBy("site").agg(F.count("*").alias("readings"))
