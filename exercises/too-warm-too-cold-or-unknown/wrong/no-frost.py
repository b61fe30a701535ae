from pyspark.sql import functions as F

celsius = F.col("celsius")
verdict = (
    F.when(celsius.isNull(), "unknown")
    .when(celsius < 2, "cold")
    .when(celsius > 8, "warm")
    .otherwise("fine")
)

cleaned = readings.withColumn("celsius", F.when((celsius >= 0) & ~F.isnan(celsius), celsius))
result = cleaned.select("reading_id", "celsius", verdict.alias("verdict"))
