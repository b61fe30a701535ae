from pyspark.sql import Window
from pyspark.sql import functions as F

newest_first = Window.partitionBy("path").orderBy(F.desc("version"))
current = page_history.withColumn("age", F.row_number().over(newest_first)).where("age = 1")
result = (
    current.join(silver_clicks, "path", "right")
    .fillna({"section": "other"})
    .groupBy("section", "visitor")
    .count()
    .groupBy("section")
    .agg(F.sum("count").alias("clicks"), F.count("visitor").alias("visitors"))
)
