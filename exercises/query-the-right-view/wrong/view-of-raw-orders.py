from pyspark.sql import functions as F

targets.filter(F.col("year") == 2025).createGlobalTempView("goals")

sales = orders
sales.createOrReplaceTempView("sales")
sales = sales.filter(F.col("status") == "shipped")
sales = sales.withColumn("amount", F.col("amount") - F.coalesce("discount", F.lit(0)))

result = spark.sql("""
    SELECT region, target, coalesce(sum(amount), 0) AS earned
    FROM global_temp.goals
    LEFT JOIN sales USING (region)
    GROUP BY region, target
""")
