from pyspark.sql import functions as F

rejected = F.col("status").isin("fault", "test")

result = readings.filter(~rejected).select("reading_id", "sensor", "status")
