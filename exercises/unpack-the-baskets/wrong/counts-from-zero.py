from pyspark.sql import functions as F

entries = F.array_remove(F.split("contents", "[|]"), "")
parts = F.split("entry", "[*]")
quantity = F.when(F.size(parts) == 1, 1).otherwise(F.get(parts, 1).try_cast("int"))

lines = baskets.select("basket_id", F.posexplode_outer(entries).alias("position", "entry"))
result = lines.select(
    "basket_id",
    F.col("position").alias("line_no"),
    F.get(parts, 0).alias("item"),
    quantity.alias("quantity"),
)
