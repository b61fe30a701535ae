from pyspark.sql import functions as F

names = ["no2", "ozone", "pm10"]
totals = air.groupBy("site").agg(
    *[
        F.struct(
            F.lit(name).alias("pollutant"),
            F.count_if(F.col(name) >= 0).alias("readings"),
            F.max(name).alias("peak"),
        ).alias(name)
        for name in names
    ]
)
result = totals.select("site", F.inline(F.array(*names))).where("readings > 0")
