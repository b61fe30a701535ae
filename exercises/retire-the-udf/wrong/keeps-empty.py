from pyspark.sql import functions as F

path = F.lower(F.trim(F.substring_index("page", "?", 1)))

result = clicks.select("click_id", F.coalesce(path, F.lit("unknown")).alias("path"))
