import pandas as pd
from pyspark.sql import functions as F

frame = clicks.toPandas()

ms = pd.to_numeric(frame["load_ms"], errors="coerce")
frame["ms"] = ms.where(ms >= 0)
summary = frame.groupby("visitor").agg(pages=("page", "nunique"), median_ms=("ms", "median"))

result = spark.createDataFrame(
    summary.reset_index(), "visitor string, pages long, median_ms double"
)
