from pyspark.sql import functions as F

shape = """
    customer struct<city:string>,
    items array<struct<qty:string,cents:long>>,
    extras map<string,string>
"""
parsed = checkouts.where(F.json_object_keys("payload").isNotNull()).select(
    "checkout_id", F.from_json("payload", shape).alias("p")
)
lines = F.transform("p.items", lambda item: F.nvl(item.qty, F.lit("1")).cast("long") * item.cents)
total = F.reduce(lines, F.lit(0).cast("long"), lambda a, b: a + b)
result = parsed.select(
    "checkout_id",
    "p.customer.city",
    F.col("p.extras")["coupon"].alias("coupon"),
    total.alias("total_cents"),
).fillna({"total_cents": 0})
