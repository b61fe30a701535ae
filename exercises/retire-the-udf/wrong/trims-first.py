from pyspark.sql import functions as F

path = F.lower(F.substring_index(F.trim("page"), "?", 1))

result = clicks.select("click_id", F.when(path != "", path).otherwise("unknown").alias("path"))
