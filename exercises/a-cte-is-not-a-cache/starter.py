from pyspark.sql import functions as F

totals = orders.groupBy("region", "status").agg(F.sum("amount").alias("total"))
totals.createOrReplaceTempView("totals")

result = spark.sql("""
    WITH wholes AS (
      SELECT region, sum(total) AS region_total FROM totals GROUP BY region
    ), tops AS (
      SELECT region, max(total) AS top FROM totals GROUP BY region
    )
    SELECT totals.region, status, total, region_total, top - total AS behind_top
    FROM totals
    JOIN wholes ON totals.region <=> wholes.region
    JOIN tops ON totals.region <=> tops.region
    WHERE status <> 'cancelled'
""")
