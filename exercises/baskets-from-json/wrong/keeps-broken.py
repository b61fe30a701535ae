from pyspark.sql import functions as F

shape = """
    customer struct<city:string>,
    items array<struct<qty:string,cents:int>>,
    extras map<string,string>
"""
total = F.aggregate(
    "doc.items",
    F.lit(0),
    lambda so_far, item: so_far + F.coalesce(item["qty"].cast("int"), F.lit(1)) * item["cents"],
)

result = (
    checkouts.withColumn("doc", F.from_json("payload", shape))
    .filter(F.col("doc").isNotNull())
    .select(
        "checkout_id",
        "doc.customer.city",
        "doc.extras.coupon",
        F.coalesce(total, F.lit(0)).alias("total_cents"),
    )
)
