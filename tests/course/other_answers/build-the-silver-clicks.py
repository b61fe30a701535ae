from pyspark.sql import functions as F

whole = F.when(F.col("load_ms").rlike("^[0-9]+$"), F.col("load_ms").cast("int"))
result = (
    clicks.dropDuplicates(["click_id"])
    .dropna(subset=["clicked_at", "page"])
    .withColumns({"path": F.trim(F.split(F.lower("page"), "[?]")[0]), "load_ms": whole})
    .where("length(path) > 0 AND (visitor IS NULL OR visitor <> 'crawler')")
    .drop("page")
)
