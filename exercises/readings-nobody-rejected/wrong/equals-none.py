from pyspark.sql import functions as F

unchecked = F.col("status") == F.lit(None)
rejected = F.col("status").isin("fault", "test")

result = readings.filter(unchecked | ~rejected).select("reading_id", "sensor", "status")
