from pyspark.sql import functions as F

c = F.col("celsius")
result = (
    readings.replace([-999.0, float("nan")], None, "celsius")
    .select(
        "reading_id",
        c,
        F.when(c.between(2, 8), "fine").when(c > 8, "warm").when(c < 2, "cold").alias("verdict"),
    )
    .fillna({"verdict": "unknown"})
)
