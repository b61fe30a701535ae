from pyspark.sql import functions as F

current = page_history.groupBy("path").agg(F.max_by("section", "version").alias("section"))

result = (
    silver_clicks.join(current, "path")
    .groupBy(F.coalesce("section", F.lit("other")).alias("section"))
    .agg(F.count("*").alias("clicks"), F.count_distinct("visitor").alias("visitors"))
)
