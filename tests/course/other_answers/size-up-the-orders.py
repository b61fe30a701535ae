from pyspark.sql import functions as F

amount = orders["amount"]
size = F.when(amount < 50, "small").when(amount < 200, "medium").when(amount >= 200, "large")
result = orders.select(
    F.format_string("%d", "order_id"),
    "region",
    amount,
    F.lit("EUR"),
    F.coalesce(size, F.lit("unknown")),
).toDF("order_id", "region", "gross_amount", "currency", "size")
