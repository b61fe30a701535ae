from pyspark.sql import functions as F

path = F.lower(F.trim(F.substring_index("page", "?", 1)))
ms = F.col("load_ms").try_cast("int")

result = (
    clicks.select(
        "click_id",
        "visitor",
        path.alias("path"),
        "clicked_at",
        F.when(ms >= 0, ms).alias("load_ms"),
    )
    .filter(F.col("clicked_at").isNotNull() & (F.col("path") != ""))
    .filter(~F.col("visitor").eqNullSafe("crawler"))
    .distinct()
)
