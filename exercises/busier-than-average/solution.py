from pyspark.sql import functions as F

totals = rides.groupBy("station_id").agg(F.sum("minutes").alias("total_minutes"))
totals.createOrReplaceTempView("totals")

result = spark.sql("""
    SELECT station_id, total_minutes
    FROM totals
    WHERE total_minutes > (SELECT avg(total_minutes) FROM totals)
""")
