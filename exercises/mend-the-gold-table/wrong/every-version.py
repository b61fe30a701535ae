from pyspark.sql import functions as F

result = (
    silver_clicks.join(page_history, "path", "left")
    .groupBy(F.coalesce("section", F.lit("other")).alias("section"))
    .agg(F.count("*").alias("clicks"), F.count_distinct("visitor").alias("visitors"))
)
