from pyspark.sql import functions as F

sums = (
    orders.na.fill({"discount": 0})
    .groupBy("status", "region")
    .agg(
        (F.sum(F.col("amount").cast("double")) - F.sum("discount")).alias("Total_Net_Amount"),
        F.count("order_id").alias("order_count"),
    )
)
result = sums.where("status = 'shipped'").drop("status").orderBy("order_count")
