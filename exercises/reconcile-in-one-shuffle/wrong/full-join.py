from pyspark.sql import functions as F

payment = ["paid_on", "card", "amount"]
rung_up = till.groupBy(payment).agg(F.count("*").alias("in_till"))
banked = bank.groupBy(payment).agg(F.count("*").alias("in_bank"))
result = (
    rung_up.join(banked, payment, "full")
    .fillna(0, ["in_till", "in_bank"])
    .select(*payment, (F.col("in_till") - F.col("in_bank")).alias("surplus"))
    .filter(F.col("surplus") != 0)
)
