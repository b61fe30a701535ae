from pyspark.sql import functions as F

current = page_history.groupBy("path").agg(F.max_by("section", "version").alias("section"))
by_page = silver_clicks.groupBy("path").agg(
    F.count("*").alias("clicks"), F.count_distinct("visitor").alias("visitors")
)
result = (
    by_page.join(current, "path", "left")
    .fillna("other", "section")
    .groupBy("section")
    .agg(F.sum("clicks").alias("clicks"), F.sum("visitors").alias("visitors"))
)
