from pyspark.sql import functions as F

path = F.trim(F.substring_index("page", "?", 1))
reason = (
    F.when(F.col("visitor") == "crawler", "robot")
    .when(F.col("clicked_at").isNull(), "no_time")
    .when(path.isNull() | (path == ""), "no_page")
)

result = clicks.select("click_id", reason.alias("reason")).filter(F.col("reason").isNotNull())
