from pyspark.sql import functions as F

before_query = F.regexp_extract(F.lower("page"), "^ *([^?]*?) *([?]|$)", 1)
result = (
    clicks.select("click_id", before_query.alias("path"))
    .fillna("unknown")
    .replace("", "unknown", "path")
)
