from pyspark.sql import functions as F

MONEY = "decimal(14,2)"
price = F.col("pack_price").try_cast("decimal(8,4)")
percent_paid = 100 - F.coalesce("percent_off", F.lit(0))

result = invoice_lines.select(
    "line_id",
    (F.col("packs").cast("bigint") * F.col("pack_size")).alias("items"),
    (price * F.col("packs") * percent_paid / 100).cast(MONEY).alias("total"),
).withColumn("item_price", F.try_divide("total", "items").cast(MONEY))
