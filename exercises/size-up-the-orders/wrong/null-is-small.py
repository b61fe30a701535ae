from pyspark.sql import functions as F

amount = F.col("gross_amount")
size = F.when(amount >= 200, "large").when(amount >= 50, "medium").otherwise("small")

result = (
    orders.withColumnRenamed("amount", "gross_amount")
    .withColumns(
        {"order_id": F.col("order_id").cast("string"), "currency": F.lit("EUR"), "size": size}
    )
    .drop("status", "discount")
)
