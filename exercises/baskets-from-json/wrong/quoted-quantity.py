from pyspark.sql import functions as F

items = F.from_json("payload", "items array<struct<qty:int,cents:int>>")["items"]
total = F.aggregate(
    items, F.lit(0), lambda so_far, item: so_far + F.coalesce(item["qty"], F.lit(1)) * item["cents"]
)

result = checkouts.filter(F.try_parse_json("payload").isNotNull()).select(
    "checkout_id",
    F.get_json_object("payload", "$.customer.city").alias("city"),
    F.get_json_object("payload", "$.extras.coupon").alias("coupon"),
    F.coalesce(total, F.lit(0)).alias("total_cents"),
)
