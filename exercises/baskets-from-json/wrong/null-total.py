from pyspark.sql import functions as F

items = F.variant_get("doc", "$.items", "array<struct<qty:int,cents:int>>")
total = F.aggregate(
    items, F.lit(0), lambda so_far, item: so_far + F.coalesce(item["qty"], F.lit(1)) * item["cents"]
)

result = (
    checkouts.withColumn("doc", F.try_parse_json("payload"))
    .filter(F.col("doc").isNotNull())
    .select(
        "checkout_id",
        F.variant_get("doc", "$.customer.city", "string").alias("city"),
        F.variant_get("doc", "$.extras.coupon", "string").alias("coupon"),
        total.alias("total_cents"),
    )
)
