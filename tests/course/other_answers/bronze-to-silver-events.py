from pyspark.sql import functions as F

is_whole = F.col("quantity").rlike("^-?[0-9]+$")
result = (
    events.where(~F.col("is_test").eqNullSafe(True))
    .withColumn("tag", F.explode(F.coalesce(F.split("tags", r"\|"), F.array(F.lit(None)))))
    .withColumn("quantity", F.when(is_whole, F.col("quantity").cast("long")))
    .withColumn("first_name", F.substring_index("full_name", " ", 1))
    .withColumn("last_name", F.try_element_at(F.split("full_name", " "), F.lit(2)))
    .withColumnRenamed("id", "event_id")
    .drop("full_name", "tags", "is_test")
)
