from pyspark.sql import functions as F

result = (
    till.withColumn("sign", F.lit(1))
    .unionByName(bank.withColumn("sign", F.lit(-1)))
    .groupBy("paid_on", "card", "amount")
    .agg(F.sum("sign").alias("surplus"))
    .filter(F.col("surplus") > 0)
)
