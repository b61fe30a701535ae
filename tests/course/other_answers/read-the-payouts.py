from pyspark.sql import functions as F

raw = spark.read.option("delimiter", ";").option("header", "true").csv("payouts.csv")
result = raw.replace("-", None).select(
    F.col("Ref").cast("int").alias("payout_id"),
    F.col("Account").alias("account"),
    F.to_date("Paid on", "dd.MM.yyyy").alias("paid_on"),
    F.col("Amount").cast("decimal(10,2)").alias("amount"),
    F.col("Note").alias("note"),
)
