from pyspark.sql import functions as F

stock.write.mode("overwrite").partitionBy("shop").parquet("lake/stock")

(
    recount.write.mode("overwrite")
    .option("partitionOverwriteMode", "dynamic")
    .partitionBy("shop")
    .parquet("lake/stock")
)

result = spark.read.parquet("lake/stock").withColumn("shop", F.col("shop").cast("string"))
