from pyspark.sql import functions as F


@F.udf("string")
def path_of(page):
    if page is None:
        return "unknown"
    path = page.split("?")[0].strip(" ").lower()
    return path or "unknown"


result = clicks.select("click_id", path_of("page").alias("path"))
