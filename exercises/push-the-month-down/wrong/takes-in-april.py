from pyspark.sql import functions as F

deliveries.write.mode("overwrite").parquet("archive")

result = (
    spark.read.parquet("archive")
    .filter(F.col("delivered_on").between("2025-03-01", "2025-04-01"))
    .select("delivery_id", "delivered_on")
)
