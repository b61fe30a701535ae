from pyspark.sql import functions as F

payment = ["paid_on", "card", "amount"]
rung_up, banked = till.select(payment), bank.select(payment)

only_till = rung_up.exceptAll(banked).withColumn("sign", F.lit(1))
only_bank = banked.exceptAll(rung_up).withColumn("sign", F.lit(-1))
result = only_till.union(only_bank).groupBy(payment).agg(F.sum("sign").alias("surplus"))
