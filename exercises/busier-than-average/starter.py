from pyspark.sql import functions as F

# Total each station's minutes, name the totals, then compare each with their average.
result = spark.sql("SELECT * FROM rides")
