stock.write.mode("overwrite").partitionBy("shop").parquet("lake/stock")

(
    recount.write.mode("overwrite")
    .option("partitionOverwriteMode", "dynamic")
    .partitionBy("shop")
    .parquet("lake/stock")
)

result = spark.read.schema(stock.schema).parquet("lake/stock")
