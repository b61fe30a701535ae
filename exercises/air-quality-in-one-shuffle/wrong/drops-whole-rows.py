from pyspark.sql import functions as F

result = (
    air.filter("no2 >= 0 AND ozone >= 0 AND pm10 >= 0")
    .unpivot("site", ["no2", "ozone", "pm10"], "pollutant", "level")
    .groupBy("site", "pollutant")
    .agg(F.count("*").alias("readings"), F.max("level").alias("peak"))
)
