from pyspark.sql import functions as F

both = till.withColumn("t", F.lit(True)).unionByName(
    bank.withColumn("b", F.lit(True)), allowMissingColumns=True
)
counted = both.groupBy(till.columns).agg((F.count("t") - F.count("b")).alias("surplus"))
result = counted.where("surplus <> 0")
