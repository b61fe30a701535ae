from pyspark.sql import functions as F

by_page = silver_clicks.groupBy("path").agg(
    F.count("*").alias("clicks"), F.count_distinct("visitor").alias("visitors")
)
result = (
    by_page.join(page_history, "path")
    .groupBy("section")
    .agg(F.sum("clicks").alias("clicks"), F.sum("visitors").alias("visitors"))
)
