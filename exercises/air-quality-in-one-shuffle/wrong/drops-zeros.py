from pyspark.sql import functions as F

result = (
    air.unpivot("site", ["no2", "ozone", "pm10"], "pollutant", "level")
    .filter(F.col("level") > 0)
    .groupBy("site", "pollutant")
    .agg(F.count("*").alias("readings"), F.max("level").alias("peak"))
)
