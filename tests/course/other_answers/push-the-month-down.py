deliveries.write.mode("overwrite").parquet("archive")

spark.read.format("parquet").load("archive").createOrReplaceTempView("archive")
result = spark.sql("""
    SELECT delivery_id, delivered_on
    FROM archive
    WHERE delivered_on BETWEEN DATE '2025-03-01' AND DATE '2025-03-31'
""")
