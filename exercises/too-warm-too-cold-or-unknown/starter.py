from pyspark.sql import functions as F

# Turn every kind of missing temperature into null, then add the verdict.
result = readings.select("reading_id", "celsius")
