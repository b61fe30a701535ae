from pyspark.sql import functions as F


def summary(pollutant):
    return (
        air.filter(F.col(pollutant) >= 0)
        .groupBy("site")
        .agg(F.count("*").alias("readings"), F.max(pollutant).alias("peak"))
        .withColumn("pollutant", F.lit(pollutant))
    )


result = summary("no2").union(summary("ozone")).union(summary("pm10"))
