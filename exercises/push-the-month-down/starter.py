from pyspark.sql import functions as F

deliveries.write.mode("overwrite").parquet("archive")

result = (
    spark.read.parquet("archive")
    .filter(F.date_format("delivered_on", "yyyy-MM") == "2025-03")
    .select("delivery_id", "delivered_on")
)
