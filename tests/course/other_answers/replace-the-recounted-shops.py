stock.write.mode("overwrite").partitionBy("shop").parquet("lake/stock")

spark.conf.set("spark.sql.sources.partitionOverwriteMode", "dynamic")
recount.repartition("shop").write.save("lake/stock", "parquet", "overwrite", partitionBy="shop")

result = spark.read.load("lake/stock", "parquet", schema="item string, on_hand int, shop string")
