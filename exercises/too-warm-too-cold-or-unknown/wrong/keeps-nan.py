from pyspark.sql import functions as F

celsius = F.col("celsius")
verdict = (
    F.when(celsius.isNull(), "unknown")
    .when(celsius < 2, "cold")
    .when(celsius > 8, "warm")
    .otherwise("fine")
)

cleaned = readings.selectExpr("reading_id", "nullif(celsius, -999) AS celsius")
result = cleaned.withColumn("verdict", verdict)
