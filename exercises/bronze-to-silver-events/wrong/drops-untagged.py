from pyspark.sql import functions as F

words = F.split("full_name", " ")

result = (
    spark.table("shop.bronze.events")
    .filter(F.col("is_test").isNull() | ~F.col("is_test"))
    .select(
        F.col("id").alias("event_id"),
        F.get(words, 0).alias("first_name"),
        F.get(words, 1).alias("last_name"),
        "action",
        F.col("quantity").try_cast("int").alias("quantity"),
        F.explode(F.split("tags", "[|]")).alias("tag"),
    )
)
