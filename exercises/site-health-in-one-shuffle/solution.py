from pyspark.sql import functions as F

celsius = F.col("celsius")
faulty_sensor = F.when(F.col("status") == "fault", F.col("sensor"))
warmth = F.when(celsius.isNotNull(), F.struct("celsius", "reading_id"))

result = (
    readings.withColumn("celsius", F.nullif(F.nanvl(celsius, F.lit(None)), F.lit(-999)))
    .groupBy("site")
    .agg(
        F.size(F.collect_set("sensor")).alias("sensors"),
        F.size(F.collect_set(faulty_sensor)).alias("faulty_sensors"),
        F.try_divide(F.count_if(celsius > 8), F.count(celsius)).alias("warm_share"),
        F.max_by("sensor", warmth).alias("peak_sensor"),
    )
)
