stock.write.mode("overwrite").partitionBy("shop").parquet("lake/stock")

recount.write.mode("overwrite").partitionBy("shop").parquet("lake/stock")

result = spark.read.parquet("lake/stock")
